import { keepPreviousData } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useDebounced } from "@/ui/useDebounced";

const SHOWN = 8;

/** The few memories that best match what is being typed. */
export function useMatches(typed: string, scope: string) {
  const q = useDebounced(typed.trim());
  const { data, error, isFetching } = api.useQuery(
    "get",
    "/api/v1/memories",
    { params: { query: { q, scope } } },
    { enabled: q !== "", placeholderData: keepPreviousData },
  );
  return {
    memories: q ? (data?.memories.slice(0, SHOWN) ?? []) : [],
    error,
    isSearching: isFetching || q !== typed.trim(),
  };
}
