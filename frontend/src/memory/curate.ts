import { act, announce, offerUndo, undoVersion } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { memories } from "@/ui/format";

const STATUS_CHANGES = {
  forget: { done: "Forgot", opposite: "restore" },
  restore: { done: "Restored", opposite: "forget" },
} as const;

export function edit(ids: string[], changes: Omit<Schemas["BulkEdit"], "ids">, done: string) {
  return change(client.POST("/api/v1/memories/edit", { body: { ids, ...changes } }), done);
}

export function pin(ids: string[], pinned: boolean) {
  return edit(ids, { pinned }, pinned ? "Pinned" : "Unpinned");
}

export function forget(ids: string[]) {
  return setStatus(ids, "forget");
}

export function restore(ids: string[]) {
  return setStatus(ids, "restore");
}

export function confirm(ids: string[]) {
  return act(async () => announce("Confirmed", await body(client.POST("/api/v1/review/confirm", { body: { ids } }))));
}

/** Hand-offs and lessons are in no version, so the opposite change is what takes theirs back. */
function setStatus(ids: string[], action: keyof typeof STATUS_CHANGES) {
  const { done, opposite } = STATUS_CHANGES[action];
  return act(async () => {
    const changed = await body(client.POST(`/api/v1/memories/${action}`, { body: { ids } }));
    const flagged = changed.flagged ? ". Review asks whether it or its replacement holds" : "";
    const message = `${done} ${memories(changed.ids.length)}${flagged}`;
    const { work_ids = [] } = changed;
    if (!work_ids.length) return announce(message, changed);
    offerUndo(message, async () => {
      if (changed.version) await undoVersion(changed.version);
      await client.POST(`/api/v1/memories/${opposite}`, { body: { ids: work_ids } });
    });
  });
}

function change(reply: Promise<{ data?: Schemas["Changed"] }>, done: string) {
  return act(async () => {
    const changed = await body(reply);
    announce(`${done} ${memories(changed.ids.length)}`, changed);
  });
}
