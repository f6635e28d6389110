import { act, announce } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { confirm, forget } from "@/memory/curate";
import type { Memory } from "@/memory/types";

export type Question = {
  id: string;
  reason: string;
  since: string;
  memories: [Memory, Memory?];
  answers: { label: string; key: string; run: () => unknown }[];
};

export function questionsIn(queue: Schemas["ReviewQueue"]): Question[] {
  return [...queue.conflicts.map(aboutConflict), ...queue.outdated.map(aboutOutdated)];
}

function aboutConflict({ older, newer, reason, since }: Schemas["ConflictOut"]): Question {
  const answer = (keep: Schemas["Keep"], key: string) => ({
    label: `Keep ${keep}`,
    key,
    run: () =>
      act(async () => {
        const changed = await body(
          client.POST("/api/v1/review/settle", { body: { older: older.id, newer: newer.id, keep } }),
        );
        announce(keep === "both" ? "Kept both" : `Kept the ${keep} one`, changed);
      }),
  });
  return {
    id: older.id + newer.id,
    reason,
    since,
    memories: [older, newer],
    answers: [answer("older", "1"), answer("newer", "2"), answer("both", "b")],
  };
}

function aboutOutdated({ memory, reason, since }: Schemas["OutdatedOut"]): Question {
  const ids = [memory.id];
  const answers = [
    { label: "Still true", key: "y", run: () => confirm(ids) },
    { label: "Forget it", key: "f", run: () => forget(ids) },
  ];
  return { id: memory.id, reason, since, memories: [memory], answers };
}
