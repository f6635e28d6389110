import { useInfiniteQuery } from "@tanstack/react-query";
import { body, client } from "@/api/client";

const PAGE = 50;

/** The history, newest first: with each import as one entry, or the versions of one import. */
export function useHistory(filter: { grouped: true } | { part_of: number }) {
  const query = useInfiniteQuery({
    queryKey: ["history", filter],
    queryFn: ({ pageParam: before }) =>
      body(client.GET("/api/v1/history", { params: { query: { ...filter, before, limit: PAGE } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page[PAGE - 1]?.version,
    gcTime: 0,
  });
  return { query, entries: query.data?.pages.flat() ?? [] };
}
