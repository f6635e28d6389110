import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { body, client, type Schemas } from "@/api/client";
import type { MemoryType } from "@/memory/types";
import { useDebounced } from "@/ui/useDebounced";

export const FILTERS = ["q", "scope", "type", "source", "agent", "status", "pinned"] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

const FIRST_PAGE = 60;
const LATER_PAGES = 300;

export function useMemoryList(filters: Filters) {
  const selection = {
    q: useDebounced(filters.q.trim()),
    scope: filters.scope || "*",
    only_scope: filters.scope.startsWith("project:"),
    type: filters.type.split(",").filter(Boolean) as MemoryType[],
    status: (filters.status || "active") as Schemas["MemoryOut"]["status"],
    source: filters.source,
    agent: filters.agent,
    pinned: filters.pinned ? true : undefined,
  };
  const query = useInfiniteQuery({
    queryKey: ["memories", selection],
    queryFn: ({ pageParam: cursor }) => {
      const limit = cursor ? LATER_PAGES : FIRST_PAGE;
      return body(client.GET("/api/v1/memories", { params: { query: { ...selection, cursor, limit } } }));
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const rows = useMemo(() => query.data?.pages.flatMap((page) => page.memories) ?? [], [query.data]);
  return { query, rows, total: query.data?.pages[0]?.total, key: JSON.stringify(selection) };
}
