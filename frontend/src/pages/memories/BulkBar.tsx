import { X } from "lucide-react";
import { Button, IconButton } from "@/ui/Button";
import { number } from "@/ui/format";
import type { Action } from "./useCuration";
import type { Selection } from "./useSelection";

type Props = { selection: Selection; total?: number; actions: Action[] };

export function BulkBar({ selection, total, actions }: Props) {
  if (!selection.selected.length) return null;
  return (
    <div
      role="toolbar"
      aria-label="Selected memories"
      className="absolute inset-x-2 bottom-4 mx-auto flex w-fit flex-wrap items-center justify-center gap-0.5 rounded-xl bg-raised p-1.5 shadow-pop motion-safe:animate-appear"
    >
      <span className="px-2 font-medium tabular-nums">{number(selection.selected.length)} selected</span>
      {selection.selected.length !== total && (
        <Button look="quiet" onClick={selection.selectAll}>
          Select all
        </Button>
      )}
      <span className="mx-1 h-4 border-edge border-l" />
      {actions.map(({ label, icon, run }) => (
        <Button key={label} look="quiet" icon={icon} onClick={run}>
          {label}
        </Button>
      ))}
      <IconButton label="Deselect" hotkey="Esc" icon={X} onClick={selection.clear} />
    </div>
  );
}
