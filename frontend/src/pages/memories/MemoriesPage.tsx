import { Library, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { dropEdits, isUnsaved, startEdit, useNewDraft } from "@/memory/drafts";
import { useOverlay } from "@/shell/overlays";
import { Page } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useHotkeys } from "@/ui/useHotkeys";
import { useUrlState } from "@/ui/useUrlState";
import { BulkBar } from "./BulkBar";
import { DetailPanel } from "./detail/DetailPanel";
import { useMemory } from "./detail/useMemory";
import { FilterBar } from "./FilterBar";
import { MemoryList } from "./MemoryList";
import { useCuration } from "./useCuration";
import { FILTERS, useMemoryList } from "./useMemoryList";
import { useSelection } from "./useSelection";

const NONE_YET = {
  all: { title: "Nothing is remembered yet", text: "What your agents learn appears here as they learn it." },
  note: { title: "No notes yet", text: "What you and your agents say to remember appears here." },
  reference: { title: "No references yet", text: "They are the passages of the documents that Helix follows." },
  work: { title: "No work is recorded yet", text: "With capture on, hand-offs and lessons appear here." },
};

export function MemoriesPage() {
  const openOverlay = useOverlay();
  const hasDraft = Boolean(useNewDraft()?.content.trim());
  const [{ open, ...filters }, change] = useUrlState("open", ...FILTERS);
  const list = useMemoryList(filters);
  const { query, rows, lastPage, key } = list;
  const selection = useSelection(list);
  const curation = useCuration(selection.onChange);
  const [cursorId, setCursorId] = useState("");
  const cursor = rows.findIndex((row) => row.id === (open || cursorId));
  const current = rows[cursor];
  const opened = useMemory(open).data;
  const target = current ?? opened; // A link can open a memory that the list does not hold.
  const targets = selection.selected.length ? selection.selected : target ? [target] : [];
  const narrowing = FILTERS.filter((name) => name !== "kind");
  const isFiltered = narrowing.some((name) => filters[name]);

  const show = (id: string) => {
    setCursorId(id || open);
    dropEdits((each, draft) => each !== id && !isUnsaved(draft));
    change({ open: id });
  };
  const step = (by: number) => {
    const next = rows[Math.max(cursor + by, 0)];
    (document.activeElement as HTMLElement | null)?.blur(); // Or Enter would open the row last clicked.
    if (next) (open ? show : setCursorId)(next.id);
  };
  const clearFilters = () => change(Object.fromEntries(narrowing.map((name) => [name, ""])));

  useHotkeys({
    j: () => step(1),
    k: () => step(-1),
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Enter: () => current && show(current.id),
    x: () => current && selection.toggle(current.id),
    e: () => {
      const id = current?.id ?? open;
      show(id);
      if (target && target.kind !== "work") startEdit(id, target);
    },
    Escape: () => (selection.selected.length ? selection.clear() : show("")),
    ...curation.hotkeys(targets),
  });

  const add = (
    <Button look="primary" icon={Plus} onClick={() => openOverlay("composer")}>
      New memory
      {hasDraft && (
        <span aria-hidden className="font-normal">
          · draft
        </span>
      )}
    </Button>
  );
  const total = lastPage?.is_total_known ? lastPage.total : undefined;
  const counted = lastPage && (filters.q ? count(lastPage.total, "match", "matches") : number(lastPage.total));
  const note = lastPage && total === undefined ? `${counted} so far` : counted;
  return (
    <div className="flex min-h-0 flex-1">
      <Page title="Memories" note={note} actions={add}>
        <FilterBar
          filters={filters}
          kind={list.kind}
          rows={rows}
          onChange={change}
          onClear={isFiltered ? clearFilters : undefined}
          onLeave={() => setCursorId(rows[0]?.id ?? "")}
        />
        <div className="@container relative flex min-h-0 flex-1 flex-col">
          <Loaded query={query}>
            {() => {
              if (rows.length) {
                const loadMore = query.hasNextPage && !query.isFetching ? query.fetchNextPage : undefined;
                return (
                  <MemoryList
                    key={key}
                    rows={rows}
                    cursor={cursor}
                    selection={selection}
                    onOpen={show}
                    onNearEnd={loadMore}
                  />
                );
              }
              return isFiltered ? (
                <Empty icon={SearchX} title="No memories match" text="Try other words, or fewer filters.">
                  <Button onClick={clearFilters}>Clear filters</Button>
                </Empty>
              ) : (
                <Empty icon={Library} {...NONE_YET[filters.kind ? list.kind : "all"]} />
              );
            }}
          </Loaded>
          <BulkBar selection={selection} total={total} actions={curation.actions(selection.selected)} />
        </div>
      </Page>
      {open && <DetailPanel key={open} id={open} onOpen={show} actionsFor={curation.actions} />}
      {curation.dialog}
    </div>
  );
}
