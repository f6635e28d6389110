import { type ReactNode, useId } from "react";

/** Gives a picker or a set of segments the label and the hint that a field has. */
export function Labelled({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  const id = useId();
  return (
    <fieldset aria-describedby={hint && id} className="min-w-0">
      <legend className="mb-1.5 font-medium text-soft text-xs">{label}</legend>
      {children}
      {hint && (
        <p id={id} className="mt-1 text-muted text-xs">
          {hint}
        </p>
      )}
    </fieldset>
  );
}
