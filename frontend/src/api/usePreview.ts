import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { NOT_LIVE } from "./live";
import { finished, type Started } from "./useTask";

const FIRST_LIMIT = 200;
const GROWTH = 5;

/** How many changes of a diff to ask for. */
export function useListLimit() {
  const [limit, setLimit] = useState(FIRST_LIMIT);
  return { limit, showMore: () => setLimit(limit * GROWTH) };
}

/** A task that only looks. It holds still while it is read, so that the user agrees to what they saw. */
export function usePreview<Result>(start: (limit: number) => Started<Result>, { enabled = true } = {}) {
  const [fraction, setFraction] = useState(0);
  const { limit, showMore } = useListLimit();
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["preview", useId(), limit],
    queryFn: () => finished(start(limit), setFraction),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
    ...NOT_LIVE,
  });
  return { data: error ? undefined : data, error, isPending: isFetching, fraction, refetch, showMore };
}
