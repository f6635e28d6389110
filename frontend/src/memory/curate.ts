import { act, announce } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { memories } from "@/ui/format";

export function edit(ids: string[], changes: Omit<Schemas["BulkEdit"], "ids">, done: string) {
  return change(client.POST("/api/v1/memories/edit", { body: { ids, ...changes } }), done);
}

export function pin(ids: string[], pinned: boolean) {
  return edit(ids, { pinned }, pinned ? "Pinned" : "Unpinned");
}

export function forget(ids: string[]) {
  return change(client.POST("/api/v1/memories/forget", { body: { ids } }), "Forgot");
}

export function restore(ids: string[]) {
  return change(client.POST("/api/v1/memories/restore", { body: { ids } }), "Restored");
}

export function confirm(ids: string[]) {
  return act(async () => announce("Confirmed", await body(client.POST("/api/v1/review/confirm", { body: { ids } }))));
}

function change(reply: Promise<{ data?: Schemas["Changed"] }>, done: string) {
  return act(async () => {
    const changed = await body(reply);
    announce(`${done} ${memories(changed.ids.length)}`, changed);
  });
}
