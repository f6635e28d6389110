import { useRef, useState } from "react";
import { act } from "@/api/actions";
import type { Brief } from "@/memory/types";
import type { MemoryListing } from "./useMemoryList";

const NONE = { key: "", picked: new Map<string, Brief>(), unloaded: new Set<string>() };

/**
 * Only what the list holds counts, so a filter never leaves something selected out of sight.
 * The exception is what "Select all" took from pages that are not loaded, for as long as the filters stay.
 */
export function useSelection({ rows, key, fetchAll }: MemoryListing) {
  const [state, setState] = useState(NONE);
  const anchor = useRef("");
  const listed = new Map<string, Brief>(state.picked.size ? rows.map((row) => [row.id, row]) : []);
  const unloaded = state.key === key ? state.unloaded : NONE.unloaded;
  const selected = [...state.picked].flatMap(([id, brief]) => listed.get(id) ?? (unloaded.has(id) ? brief : []));
  const ids = new Set(selected.map(({ id }) => id));
  const select = (wanted: Brief[], unseen = unloaded) =>
    setState({ key, picked: new Map(wanted.map((each) => [each.id, each])), unloaded: unseen });

  const toggle = (id: string, asRange = false) => {
    const ends = [id, asRange ? anchor.current : id].map((end) => rows.findIndex((row) => row.id === end));
    const found = ends.filter((end) => end >= 0);
    const span = rows.slice(Math.min(...found), Math.max(...found) + 1);
    const spanned = new Set(span.map((row) => row.id));
    const others = selected.filter((each) => !spanned.has(each.id));
    select(ids.has(id) ? others : [...others, ...span]);
    anchor.current = id;
  };

  const selectAll = () =>
    act(async () => {
      const all = await fetchAll();
      const loaded = new Set(rows.map((row) => row.id));
      select(all, new Set(all.map(({ id }) => id).filter((id) => !loaded.has(id))));
    });
  const clear = () => setState(NONE);
  /** Nothing tells what a change made of the unloaded ones, so a selection that has any ends with it. */
  const onChange = () => selected.some(({ id }) => unloaded.has(id)) && clear();

  return { ids, selected, toggle, clear, selectAll, onChange };
}

export type Selection = ReturnType<typeof useSelection>;
