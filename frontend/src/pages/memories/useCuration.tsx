import { ArchiveRestore, Flame, FolderInput, Link2, type LucideIcon, Pin, PinOff, Trash2 } from "lucide-react";
import { forget, pin, restore } from "@/memory/curate";
import type { Brief } from "@/memory/types";
import { useDialog } from "@/ui/useDialog";
import { MoveDialog } from "./MoveDialog";
import { PurgeDialog } from "./PurgeDialog";
import { RelateDialog } from "./RelateDialog";

export type Action = { label: string; icon: LucideIcon; keys?: string[]; run: () => unknown };

/** What can be done to one memory or many. The panel, the bulk bar and the keyboard all offer this one list. */
export function useCuration(onChange: () => void) {
  const { dialog, show, close: onClose } = useDialog();
  const dialogProps = { onClose, onChange };
  const now = (change: () => unknown) => () => {
    onChange();
    return change();
  };

  const actions = (targets: Brief[]): Action[] => {
    const idsOf = (some: Brief[]) => some.map((memory) => memory.id);
    const offer = (some: Brief[], action: Action) => (some.length ? [action] : []);
    const kept = targets.filter((memory) => memory.status !== "forgotten");
    const retired = targets.filter((memory) => memory.status !== "active");
    const editable = kept.filter((memory) => memory.kind !== "work"); // A hand-off or a lesson is a record.
    const toPin = editable.some((memory) => !memory.pinned);
    return [
      ...offer(editable, {
        label: toPin ? "Pin" : "Unpin",
        icon: toPin ? Pin : PinOff,
        keys: ["p"],
        run: now(() => pin(idsOf(editable), toPin)),
      }),
      ...offer(editable, {
        label: "Move",
        icon: FolderInput,
        keys: ["m"],
        run: () => show(<MoveDialog ids={idsOf(targets.filter(({ kind }) => kind !== "work"))} {...dialogProps} />),
      }),
      ...offer(editable, {
        label: "Relate",
        icon: Link2,
        keys: ["r"],
        run: () => show(<RelateDialog from={editable} onClose={onClose} />),
      }),
      ...offer(retired, { label: "Restore", icon: ArchiveRestore, run: now(() => restore(idsOf(retired))) }),
      ...offer(kept, {
        label: "Forget",
        icon: Trash2,
        keys: ["Backspace", "Delete"],
        run: now(() => forget(idsOf(kept))),
      }),
      ...offer(targets, {
        label: "Purge",
        icon: Flame,
        run: () => show(<PurgeDialog ids={idsOf(targets)} {...dialogProps} />),
      }),
    ];
  };

  const hotkeys = (targets: Brief[]) =>
    Object.fromEntries(actions(targets).flatMap(({ keys = [], run }) => keys.map((key) => [key, run])));

  return { actions, hotkeys, dialog };
}
