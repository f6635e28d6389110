import { api } from "./client";
import { ApiError } from "./errors";

const RETRY_MS = 2000;

/**
 * While the daemon is down, locked or signed out there is no socket to say when that ends, so this polls. It does so
 * while work is pending too, since a check of files that finds no change ends without an event.
 */
export function useStatus() {
  return api.useQuery("get", "/api/v1/status", undefined, {
    refetchInterval: ({ state }) => (state.status === "error" || state.data?.pending ? RETRY_MS : false),
    retryOnMount: false,
    staleTime: RETRY_MS,
  });
}

/** Nothing for a personal strand. */
export function useTeam() {
  return useStatus().data?.team;
}

/** Why a daemon that is running cannot serve for now, as when a team's database is down. */
export function useOutage(): ApiError | null {
  const { error } = useStatus();
  const problem = error ? ApiError.of(error) : null;
  return problem?.code === "unavailable" ? problem : null;
}
