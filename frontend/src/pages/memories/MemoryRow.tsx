import clsx from "clsx";
import { Pin } from "lucide-react";
import { OWNER } from "@/memory/actors";
import { isUnsaved, useEditDraft } from "@/memory/drafts";
import { Marks } from "@/memory/Marks";
import { withoutFences } from "@/memory/MemoryBody";
import { ScopeIcon, scopeLabel } from "@/memory/scopes";
import { type Memory, TypeIcon } from "@/memory/types";
import { Badge } from "@/ui/Badge";
import { words } from "@/ui/format";
import { Time } from "@/ui/Time";

const SHOWN_CHARS = 300;

type Props = {
  memory: Memory;
  isCurrent: boolean;
  isSelected: boolean;
  onOpen: () => void;
  onToggle: (asRange: boolean) => void;
};

export function MemoryRow({ memory, isCurrent, isSelected, onOpen, onToggle }: Props) {
  const [first, ...rest] = withoutFences(memory.content).slice(0, SHOWN_CHARS).split("\n");
  const hasDraft = isUnsaved(useEditDraft(memory.id));
  return (
    <div
      className={clsx(
        "group flex h-full items-center border-line/60 border-b",
        isSelected ? "bg-accent-wash" : isCurrent ? "bg-hover" : "hover:bg-hover/60",
        isCurrent && "shadow-[inset_2px_0_var(--color-accent)]",
      )}
    >
      <label
        title={words(memory.type)}
        className="group/box grid h-full w-11 shrink-0 cursor-pointer place-items-center pl-1 *:[grid-area:1/1]"
      >
        <span className={isSelected ? "opacity-0" : "group-hover/box:opacity-0 group-has-focus-visible/box:opacity-0"}>
          <TypeIcon type={memory.type} />
        </span>
        <input
          type="checkbox"
          aria-label={`Select: ${first}`}
          checked={isSelected}
          onChange={(event) => onToggle((event.nativeEvent as MouseEvent).shiftKey)}
          className="z-0 size-3.5 cursor-pointer opacity-0 checked:opacity-100 focus-visible:opacity-100 group-hover/box:opacity-100"
        />
      </label>
      <button
        type="button"
        onClick={onOpen}
        aria-current={isCurrent}
        className="flex h-full min-w-0 flex-1 items-center gap-3 pr-4 text-left"
      >
        <span className={clsx("min-w-0 flex-1 truncate", memory.status !== "active" && "text-muted")}>
          {first} {rest.length > 0 && <span className="text-muted">{rest.join(" ")}</span>}
        </span>
        {memory.pinned && <Pin role="img" aria-label="Pinned" aria-hidden={false} className="size-3.5 text-accent" />}
        {hasDraft && <Badge tone="accent">Unsaved edit</Badge>}
        <Marks memory={memory} />
        <span className="@3xl:block hidden w-20 text-muted text-xs">{words(memory.type)}</span>
        <span className="@lg:flex hidden w-28 items-center gap-1.5 text-muted text-xs">
          <ScopeIcon scope={memory.scope} />
          <span className="truncate">{scopeLabel(memory.scope)}</span>
        </span>
        <span className="@4xl:block hidden w-24 truncate text-muted text-xs">
          {memory.via || (memory.source === OWNER && memory.member) || memory.source}
        </span>
        <Time at={memory.updated_at} className="@md:block hidden w-14 text-right text-muted text-xs" />
      </button>
    </div>
  );
}
