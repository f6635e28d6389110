import { api } from "./client";

const RETRY_MS = 2000;

/** While the daemon is down, locked or signed out there is no socket to say when that ends, so this polls. */
export function useStatus() {
  return api.useQuery("get", "/api/v1/status", undefined, {
    refetchInterval: (query) => (query.state.status === "error" ? RETRY_MS : false),
    retryOnMount: false,
    staleTime: RETRY_MS,
  });
}
