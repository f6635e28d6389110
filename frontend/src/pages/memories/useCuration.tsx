import { ArchiveRestore, Flame, FolderInput, Link2, type LucideIcon, Pin, PinOff, Trash2 } from "lucide-react";
import { forget, pin, restore } from "@/memory/curate";
import type { Memory } from "@/memory/types";
import { useDialog } from "@/ui/useDialog";
import { MoveDialog } from "./MoveDialog";
import { PurgeDialog } from "./PurgeDialog";
import { RelateDialog } from "./RelateDialog";

export type Action = { label: string; icon: LucideIcon; keys?: string[]; run: () => unknown };

/** What can be done to one memory or many. The panel, the bulk bar and the keyboard all offer this one list. */
export function useCuration() {
  const { dialog, show, close: onClose } = useDialog();

  const actions = (targets: Memory[]): Action[] => {
    const ids = targets.map((memory) => memory.id);
    const some = (test: (memory: Memory) => boolean, action: Action) => (targets.some(test) ? [action] : []);
    const toPin = targets.some((memory) => !memory.pinned);
    const isKept = (memory: Memory) => memory.status !== "forgotten";
    return [
      ...some(isKept, {
        label: toPin ? "Pin" : "Unpin",
        icon: toPin ? Pin : PinOff,
        keys: ["p"],
        run: () => pin(ids, toPin),
      }),
      ...some(isKept, {
        label: "Move",
        icon: FolderInput,
        keys: ["m"],
        run: () => show(<MoveDialog ids={ids} onClose={onClose} />),
      }),
      ...some(isKept, {
        label: "Relate",
        icon: Link2,
        keys: ["r"],
        run: () => show(<RelateDialog from={targets.filter(isKept)} onClose={onClose} />),
      }),
      ...some((memory) => memory.status !== "active", {
        label: "Restore",
        icon: ArchiveRestore,
        run: () => restore(ids),
      }),
      ...some(isKept, { label: "Forget", icon: Trash2, keys: ["Backspace", "Delete"], run: () => forget(ids) }),
      ...some(Boolean, { label: "Purge", icon: Flame, run: () => show(<PurgeDialog ids={ids} onClose={onClose} />) }),
    ];
  };

  const hotkeys = (targets: Memory[]) =>
    Object.fromEntries(actions(targets).flatMap(({ keys = [], run }) => keys.map((key) => [key, run])));

  return { actions, hotkeys, dialog };
}
