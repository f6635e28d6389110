import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Memory } from "@/memory/types";
import { MemoryRow } from "./MemoryRow";
import type { Selection } from "./useSelection";

const ROW_HEIGHT = 40;
const LOAD_AHEAD = 20;

type Props = {
  rows: Memory[];
  cursor: number;
  selection: Selection;
  onOpen: (id: string) => void;
  onNearEnd?: () => void;
};

export function MemoryList({ rows, cursor, selection, onOpen, onNearEnd }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = list.getVirtualItems();
  const isNearEnd = (items.at(-1)?.index ?? 0) >= rows.length - LOAD_AHEAD;
  const cursorId = rows[cursor]?.id;
  const reveal = useEffectEvent(() => list.scrollToIndex(cursor));

  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, onNearEnd]);
  // By id, so that rows arriving above the cursor do not pull the list back to it.
  useEffect(() => {
    if (cursorId) reveal();
  }, [cursorId]);

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
      <ul
        aria-label="Memories"
        className="relative"
        style={{ height: list.getTotalSize() + (selection.selected.length ? 72 : 0) }}
      >
        {items.map(({ index, start, size }) => {
          const memory = rows[index] as Memory;
          return (
            <li key={memory.id} className="absolute inset-x-0" style={{ top: start, height: size }}>
              <MemoryRow
                memory={memory}
                isCurrent={index === cursor}
                isSelected={selection.ids.has(memory.id)}
                onOpen={() => onOpen(memory.id)}
                onToggle={(asRange) => selection.toggle(memory.id, asRange)}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
