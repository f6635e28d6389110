import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { type Choice, Choices, type ChoicesProps } from "./Choices";

type Props = ChoicesProps & { chosen: string[]; multiple?: boolean; isFilter?: boolean };

/** A button that shows what is chosen, and opens a searchable list. The empty value means no choice. */
export function Picker({ multiple, isFilter, onChoose, ...list }: Props) {
  const [isOpen, setOpen] = useState(false);
  const picked = list.chosen
    .filter((value) => value || !isFilter)
    .map((value): Choice => list.choices.find((choice) => choice.value === value) ?? { value, label: value });
  const text = picked.map((choice) => choice.label).join(", ");
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen} modal>
      <Popover.Trigger
        aria-label={text ? `${list.label}: ${text}` : list.label}
        className={clsx(
          "inline-flex h-7 max-w-56 shrink-0 items-center gap-1.5 rounded-md border px-2",
          isFilter && text ? "border-accent/30 bg-accent-wash text-accent" : "border-edge hover:bg-hover",
          !text && "border-dashed text-muted",
        )}
      >
        {picked.length === 1 && picked[0]?.icon}
        <span className="truncate">{text || list.label}</span>
        <ChevronDown className="size-3 opacity-70" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={list.label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="z-50 w-64 rounded-lg bg-raised shadow-pop motion-safe:animate-appear"
        >
          <Choices
            {...list}
            onChoose={(value) => {
              onChoose(value);
              setOpen(Boolean(multiple));
            }}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export function toggled(values: string[], value: string): string[] {
  return values.includes(value) ? values.filter((each) => each !== value) : [...values, value];
}
