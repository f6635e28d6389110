import { Switch as Primitive } from "radix-ui";

type Props = { label: string; isOn: boolean; onChange: (isOn: boolean) => void; disabled?: boolean };

export function Switch({ label, isOn, onChange, disabled }: Props) {
  return (
    <Primitive.Root
      aria-label={label}
      checked={isOn}
      onCheckedChange={onChange}
      disabled={disabled}
      className="h-5 w-8.5 shrink-0 rounded-full bg-muted/60 outline-offset-2 disabled:opacity-50 aria-checked:bg-accent"
    >
      <Primitive.Thumb className="block size-4 translate-x-0.5 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-4" />
    </Primitive.Root>
  );
}

export function Checkbox({ label, isOn, onChange, disabled }: Props) {
  return (
    <label className="flex w-fit items-center gap-2">
      <input
        type="checkbox"
        checked={isOn}
        disabled={disabled}
        onChange={(event) => onChange(event.target.checked)}
        className="size-3.5 shrink-0"
      />
      {label}
    </label>
  );
}
