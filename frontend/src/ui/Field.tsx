import { type ComponentProps, useId } from "react";
import { Sentence } from "./Sentence";

type Props = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  hint?: string;
  onChange: (value: string) => void;
};

export function Field({ label, hint, onChange, className, ...rest }: Props) {
  const id = useId();
  return (
    <div className={className}>
      <label htmlFor={id} className="mb-1 block font-medium text-soft text-xs">
        {label}
      </label>
      <input
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        spellCheck={false}
        className="control"
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-muted text-xs">
          <Sentence text={hint} />
        </p>
      )}
    </div>
  );
}
