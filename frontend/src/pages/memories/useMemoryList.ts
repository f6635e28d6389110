import { infiniteQueryOptions, keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { body, client, queryClient, type Schemas } from "@/api/client";
import type { MemoryType } from "@/memory/types";
import { useDebounced } from "@/ui/useDebounced";

export const FILTERS = ["q", "scope", "type", "source", "agent", "status", "pinned"] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

const FIRST_PAGE = 60;
const LATER_PAGES = 300;
const KEPT_MS = 3000;

function listing({ q = "", scope = "", type = "", status, source = "", agent = "", pinned }: Partial<Filters>) {
  const selection = {
    q,
    scope: scope || "*",
    only_scope: scope.startsWith("project:"),
    type: type.split(",").filter(Boolean) as MemoryType[],
    status: (status || "active") as Schemas["Status"],
    source,
    agent,
    pinned: pinned ? true : undefined,
  };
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

export function useMemoryList(filters: Filters) {
  const options = listing({ ...filters, q: useDebounced(filters.q.trim()) });
  const query = useInfiniteQuery({ ...options, placeholderData: keepPreviousData });
  const rows = useMemo(() => query.data?.pages.flatMap((page) => page.memories) ?? [], [query.data]);
  return { query, rows, total: query.data?.pages[0]?.total, key: JSON.stringify(options.queryKey) };
}
