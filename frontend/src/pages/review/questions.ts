import { act, announce } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { confirm, forget } from "@/memory/curate";
import type { Memory } from "@/memory/types";
import type { Tone } from "@/ui/Badge";

export type Question = {
  id: string;
  badge: { label: string; tone: Tone };
  reason: string;
  since: string;
  memories: [Memory, Memory?];
  answers: { label: string; key: string; run: () => unknown }[];
};

export function questionsIn(queue: Schemas["ReviewQueue"]): Question[] {
  return [...queue.conflicts.map(aboutConflict), ...queue.outdated.map(aboutOutdated)];
}

function aboutConflict({ older, newer, reason, since }: Schemas["ConflictOut"]): Question {
  // Against a file, which of the two is older matters less than which is the file's.
  const nameOf = (side: Memory) => (side.path ? "the file's" : "the note");
  const names = older.path || newer.path ? { older: nameOf(older), newer: nameOf(newer), both: "both" } : undefined;
  const answer = (keep: Schemas["Keep"], key: string) => ({
    label: `Keep ${names?.[keep] ?? keep}`,
    key,
    run: () =>
      act(async () => {
        const changed = await body(
          client.POST("/api/v1/review/settle", { body: { older: older.id, newer: newer.id, keep } }),
        );
        announce(keep === "both" ? "Kept both" : `Kept ${names?.[keep] ?? `the ${keep} one`}`, changed);
      }),
  });
  return {
    id: older.id + newer.id,
    badge: { label: "Conflict", tone: "bad" },
    reason,
    since,
    memories: [older, newer],
    answers: [answer("older", "1"), answer("newer", "2"), answer("both", "b")],
  };
}

function aboutOutdated({ memory, reason, since, is_request }: Schemas["OutdatedOut"]): Question {
  const ids = [memory.id];
  const answers = [
    { label: is_request ? "Keep it" : "Still true", key: "y", run: () => confirm(ids) },
    { label: "Forget it", key: "f", run: () => forget(ids) },
  ];
  const badge: Question["badge"] = is_request
    ? { label: "Request", tone: "accent" }
    : { label: "Outdated", tone: "warn" };
  return { id: badge.label + memory.id, badge, reason, since, memories: [memory], answers };
}

/** Only what the page has counted, so that a conflict flagged a moment later is still asked about. */
export function keepBothInAll({ read_at }: Schemas["ReviewQueue"]) {
  const reply = client.POST("/api/v1/review/keep-both", { body: { flagged_by: read_at } });
  return act(async () => announce("Kept both in every conflict", await body(reply)));
}
