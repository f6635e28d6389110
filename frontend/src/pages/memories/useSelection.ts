import { useRef, useState } from "react";
import type { Memory } from "@/memory/types";

/** The most that the API changes in one version, which is what one undo takes back. */
const MAX_SELECTED = 500;

/** Only rows that are in the list count, so a filter never leaves something selected out of sight. */
export function useSelection(rows: Memory[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef("");
  const select = (wanted: string[]) => setIds(new Set(wanted.slice(0, MAX_SELECTED)));
  const selected = ids.size ? rows.filter((row) => ids.has(row.id)) : [];

  const toggle = (id: string, asRange = false) => {
    const ends = [id, asRange ? anchor.current : id].map((end) => rows.findIndex((row) => row.id === end));
    const span = ends.includes(-1) ? [id] : rows.slice(Math.min(...ends), Math.max(...ends) + 1).map((row) => row.id);
    const others = selected.map((row) => row.id).filter((each) => !span.includes(each));
    select(ids.has(id) ? others : [...others, ...span]);
    anchor.current = id;
  };

  return { ids, selected, toggle, clear: () => select([]), selectAll: () => select(rows.map((row) => row.id)) };
}

export type Selection = ReturnType<typeof useSelection>;
