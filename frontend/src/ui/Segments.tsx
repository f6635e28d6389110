import { ToggleGroup } from "radix-ui";

type Props<Value extends string> = {
  label: string;
  value: Value;
  options: Record<Value, string>;
  onChange: (value: Value) => void;
};

export function Segments<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="inline-flex h-7 shrink-0 rounded-md bg-chosen/70 p-0.5"
    >
      {Object.entries<string>(options).map(([option, title]) => (
        <ToggleGroup.Item
          key={option}
          value={option}
          className="whitespace-nowrap rounded px-2.5 font-medium text-muted hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-xs"
        >
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
