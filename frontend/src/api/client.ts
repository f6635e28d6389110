import { QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createQueryHooks from "openapi-react-query";
import { ApiError } from "./errors";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** Waits for the whole reply, so that one which a stopping daemon cuts short fails like one that never came. */
async function fetchWhole(request: Request): Promise<Response> {
  const response = await fetch(request);
  const bytes = await response.arrayBuffer();
  return new Response(bytes.byteLength ? bytes : null, response);
}

export const client = createFetchClient<paths>({ fetch: fetchWhole });

client.use({
  async onResponse({ response }) {
    if (!response.ok) throw await ApiError.from(response);
  },
  onError: ({ error }) => (error instanceof TypeError ? ApiError.unreachable() : undefined),
});

export const api = createQueryHooks(client);

// The daemon is on this machine, so the browser's idea of being offline does not apply.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

/** The body of a reply. A failure has already been thrown by then. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}
