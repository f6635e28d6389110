import { infiniteQueryOptions, keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { body, client, queryClient, type Schemas } from "@/api/client";
import type { MemoryType } from "@/memory/types";
import { useDebounced } from "@/ui/useDebounced";

export const FILTERS = ["q", "kind", "path", "scope", "type", "source", "agent", "status", "pinned"] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

const FIRST_PAGE = 60;
const LATER_PAGES = 300;
const KEPT_MS = 3000;

export const KINDS = { note: "Notes", reference: "References", work: "Work", all: "All" };
export type Kind = keyof typeof KINDS;

/** Notes, unless the address asks for something else. Only references have a file. */
function kindOf({ kind = "", path }: Partial<Filters>): Kind {
  if (Object.hasOwn(KINDS, kind)) return kind as Kind;
  return path ? "reference" : "note";
}

function selectionOf(filters: Partial<Filters>) {
  const { q = "", path = "", scope = "", type = "", status, source = "", agent = "", pinned } = filters;
  const kind = kindOf(filters);
  return {
    q,
    kind: kind === "all" ? undefined : kind,
    path,
    scope: scope || "*",
    only_scope: scope.startsWith("project:"),
    type: type.split(",").filter(Boolean) as MemoryType[],
    status: (status || "active") as Schemas["Status"],
    source,
    agent,
    pinned: pinned ? true : undefined,
  };
}

function listing(filters: Partial<Filters>) {
  const selection = selectionOf(filters);
  return infiniteQueryOptions({
    queryKey: ["memories", selection],
    queryFn: ({ pageParam: cursor }) => {
      const limit = cursor ? LATER_PAGES : FIRST_PAGE;
      return body(client.GET("/api/v1/memories", { params: { query: { ...selection, cursor, limit } } }));
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    gcTime: KEPT_MS,
  });
}

/** Asked for beside the daemon's status and not after it, so that the first paint has rows. */
export function prefetchFirstPage(): void {
  if (["/", "/memories"].includes(location.pathname + location.search))
    void queryClient.prefetchInfiniteQuery(listing({}));
}

export function useMemoryList(typed: Filters) {
  const asked = { ...typed, q: useDebounced(typed.q.trim()) };
  const wider = { ...asked, kind: "all" };
  const own = useInfiniteQuery({ ...listing(asked), placeholderData: keepPreviousData });
  // Where there are no notes the other kinds stand in, so that a store of documents does not look empty.
  const lacksNotes = !asked.kind && !asked.path && own.data?.pages[0]?.total === 0;
  const others = useInfiniteQuery({ ...listing(wider), placeholderData: keepPreviousData, enabled: lacksNotes });
  const isWidened = lacksNotes && others.data?.pages[0]?.total !== 0;
  const [query, shown] = isWidened ? [others, wider] : [own, asked];
  const rows = useMemo(() => query.data?.pages.flatMap((page) => page.memories) ?? [], [query.data]);
  const selection = selectionOf(shown);
  return {
    query,
    rows,
    lastPage: query.data?.pages.at(-1),
    kind: kindOf(isWidened && query.data ? wider : asked),
    key: JSON.stringify(selection),
    fetchAll: () => body(client.GET("/api/v1/memories/matching", { params: { query: selection } })),
  };
}

export type MemoryListing = ReturnType<typeof useMemoryList>;
