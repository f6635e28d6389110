import { words } from "@/ui/format";

const OUTGOING: Record<string, string> = { supersedes: "Replaced" };
const INCOMING: Record<string, string> = {
  supersedes: "Replaced by",
  depends_on: "Needed by",
  about: "Named in",
  contradicts: "Contradicted by",
  related_to: "Related to",
  coexists_with: "Coexists with",
  follows: "Followed by",
};

/** How an edge reads from one of its ends. */
export function relationName(relation: string, isOutgoing: boolean): string {
  return isOutgoing ? (OUTGOING[relation] ?? words(relation)) : (INCOMING[relation] ?? `${words(relation)}, from`);
}
