import { useState } from "react";
import { Field } from "./Field";

/** Asked for twice, since nothing can recover from a slip. */
export function useNewPassphrase() {
  const [value, setValue] = useState("");
  const [again, setAgain] = useState("");
  return { value, setValue, again, setAgain, isRepeated: value === again };
}

export function NewPassphrase({
  state,
  label = "Passphrase",
}: {
  state: ReturnType<typeof useNewPassphrase>;
  label?: string;
}) {
  const hint = state.again && !state.isRepeated ? "The two differ." : undefined;
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label={label} type="password" autoComplete="new-password" value={state.value} onChange={state.setValue} />
      <Field
        label="Repeat it"
        type="password"
        autoComplete="new-password"
        value={state.again}
        onChange={state.setAgain}
        hint={hint}
      />
    </div>
  );
}
