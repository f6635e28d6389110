import type { Schemas } from "@/api/client";
import { scopeLabel } from "@/memory/scopes";

type Agent = Schemas["AgentOut"];
type Token = Schemas["TokenSummary"];

/** One way in which an agent calls: with one of its tokens, or with none. */
export type Way = { agent: Agent; token?: Token };

export function waysOf(agent: Agent): Way[] {
  const byToken = agent.tokens.map((token) => ({ agent, token }));
  return agent.is_local || !byToken.length ? [{ agent }, ...byToken] : byToken;
}

export function reach({ read_only, scopes }: Schemas["Limits"]): string {
  if (scopes?.length === 0) return "reaches no scope";
  return `${read_only ? "only reads" : "reads and writes"} ${scopes ? scopes.map(scopeLabel).join(", ") : "any scope"}`;
}

/** What an agent can do, by every way in that it has. */
export function rightsOf(agent: Agent): string {
  if (agent.revoked) return "can do nothing";
  const own = reach(agent.allowed);
  const byToken = [...new Set(agent.tokens.map((token) => reach(token.allowed)))];
  if (byToken.every((each) => each === own)) return own;
  const parts = byToken.map((each) => `by token, ${each}`);
  return (agent.is_local ? [`by stdio or hooks, ${own}`, ...parts] : parts).join(" · ");
}

/** A label that Helix gave is the path of a config file, whose end tells it from the others. */
export function tokenName({ id, label }: Token): string {
  return label.split(/[/\\]/).slice(-2).join("/") || `token ${id}`;
}

/** Where a token starts, or the first scope of a limited agent. Nothing for an agent that follows its folder. */
export function scopeToTry({ agent, token }: Way): string | undefined {
  return token?.scope ?? agent.allowed.scopes?.[0];
}
