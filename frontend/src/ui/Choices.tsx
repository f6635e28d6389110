import { Command } from "cmdk";
import { Check, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

export type Choice = { value: string; label: string; icon?: ReactNode; note?: string };

export type ChoicesProps = {
  label: string;
  choices: Choice[];
  chosen?: string[];
  onChoose: (value: string) => void;
  /** Lets the user take what they typed, when it is not in the list. */
  fromTyped?: (typed: string) => Choice;
};

export function Choices({ label, choices, chosen = [], onChoose, fromTyped }: ChoicesProps) {
  const [typed, setTyped] = useState("");
  const wanted = typed.trim();
  const shown = choices.filter((choice) => choice.label.toLowerCase().includes(wanted.toLowerCase()));
  const extra = wanted && fromTyped?.(wanted);
  if (extra && !choices.some((choice) => choice.value === extra.value)) shown.push({ icon: <Plus />, ...extra });
  return (
    <Command label={label} shouldFilter={false} loop>
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        placeholder={`${label}…`}
        className="h-9 w-full border-b px-3 outline-none"
      />
      <Command.List className="max-h-80 overflow-y-auto p-1">
        {shown.map((choice) => (
          <Command.Item
            key={choice.value}
            value={`=${choice.value}`}
            onSelect={() => onChoose(choice.value)}
            className="option"
          >
            {choice.icon}
            <span className="flex-1 truncate">{choice.label}</span>
            {choice.note && <span className="text-muted text-xs tabular-nums">{choice.note}</span>}
            {chosen.includes(choice.value) && <Check className="text-accent" />}
          </Command.Item>
        ))}
      </Command.List>
      {!shown.length && <p className="px-3 pb-3 text-muted">{fromTyped ? "Type a name." : "No match."}</p>}
    </Command>
  );
}
