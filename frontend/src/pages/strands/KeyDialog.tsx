import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";

type Props = {
  title: string;
  action: string;
  run: (person: { key: string; name: string }) => Promise<unknown>;
  onClose: () => void;
};

export function KeyDialog({ run, ...dialog }: Props) {
  const [key, setKey] = useState("");
  const [name, setName] = useState("");
  const submit = useSubmit(() => run({ key: key.trim(), name }).then(dialog.onClose));
  return (
    <FormDialog submit={submit} {...dialog}>
      <Field
        label="Public key"
        required
        value={key}
        onChange={setKey}
        hint="They find it under Strands, on the Keys tab."
      />
      <Field label="Name" value={name} onChange={setName} />
    </FormDialog>
  );
}
