import { api } from "@/api/client";

/** One memory in full. With an empty id it asks for nothing. */
export function useMemory(id: string) {
  return api.useQuery(
    "get",
    "/api/v1/memories/{memory_id}",
    { params: { path: { memory_id: id } } },
    { gcTime: 0, enabled: Boolean(id) },
  );
}
