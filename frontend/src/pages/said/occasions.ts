import { BookOpen, CircleAlert, FileText, type LucideIcon, MessageSquare, SquareTerminal } from "lucide-react";
import { act, offerUndo } from "@/api/actions";
import { client, type Schemas } from "@/api/client";

export type Occasion = Schemas["Occasion"];

/** `effect` is what "not useful" does to a memory that came on that occasion. */
export const OCCASIONS: Record<Occasion, { title: string; icon: LucideIcon; effect: string }> = {
  briefing: { title: "Briefing", icon: BookOpen, effect: "Lowered in briefings" },
  prompt: { title: "Prompt", icon: MessageSquare, effect: "No longer offered for prompts like this" },
  file: { title: "File", icon: FileText, effect: "No longer offered for this file" },
  command: { title: "Command", icon: SquareTerminal, effect: "No longer offered for this command" },
  error: { title: "Error", icon: CircleAlert, effect: "No longer offered for this error" },
};

const ROUTE = "/api/v1/replies/{reply_id}/not-useful/{memory_id}";

type Offer = { reply_id: string; memory_id: string };

/** Nothing is kept of a private turn, so a mark on its reply can only count towards the higher bar. */
export function markNotUseful(path: Offer, occasion: Occasion, isPrivate: boolean) {
  const done = isPrivate && occasion !== "briefing" ? "Counted as not useful" : OCCASIONS[occasion].effect;
  return act(async () => {
    await client.PUT(ROUTE, { params: { path } });
    offerUndo(done, () => client.DELETE(ROUTE, { params: { path } }));
  });
}

export function takeBack({ reply_id, memory_id }: Offer) {
  return act(() => client.DELETE(ROUTE, { params: { path: { reply_id, memory_id } } }));
}
