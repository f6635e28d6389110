import { keepPreviousData } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { api } from "@/api/client";
import { ScopePicker } from "@/memory/scopes";
import { Column, Page, Toolbar } from "@/shell/Page";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { SearchBox } from "@/ui/SearchBox";
import { Segments } from "@/ui/Segments";
import { useDebounced } from "@/ui/useDebounced";
import { useUrlState } from "@/ui/useUrlState";
import { reach, scopeToTry } from "../agents/rights";
import { useWay } from "../agents/useWay";
import { Rehearsal } from "./Rehearsal";

const NEW_AGENT = "new-agent";

export default function PlaygroundPage() {
  const [given, change] = useUrlState("q", "tool", "scope", "budget", "date");
  const { way, picker, isKnown } = useWay("Agent", "A new agent");
  const scopes = api.useQuery("get", "/api/v1/scopes").data;
  const largest = scopes
    ?.filter(({ name }) => name !== "global")
    .sort((one, other) => other.memories - one.memories)[0];
  const isBriefing = given.tool === "context";
  const call = {
    agent: way?.agent.name ?? NEW_AGENT,
    token_id: way?.token?.id,
    tool: isBriefing ? ("memory_context" as const) : ("memory_search" as const),
    query: useDebounced(given.q.trim()),
    scope: given.scope || (way && scopeToTry(way)) || largest?.name || "global",
    budget_tokens: Number(useDebounced(given.budget)) || null,
    as_of: given.date && new Date(`${given.date}T23:59:59.999`).toJSON(),
  };
  const isAsked = isBriefing || call.query !== "";
  const query = api.useQuery(
    "post",
    "/api/v1/agents/playground",
    { body: call },
    { enabled: isAsked && isKnown, placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="Playground"
      note={way && `${way.agent.name} ${reach((way.token ?? way.agent).allowed)}`}
      actions={
        <Segments
          label="Tool"
          value={isBriefing ? "context" : "search"}
          options={{ search: "Search", context: "Briefing" }}
          onChange={(tool) => change({ tool })}
        />
      }
    >
      <Toolbar>
        <SearchBox
          label={isBriefing ? "Describe a task" : "Ask as an agent would"}
          value={given.q}
          onChange={(q) => change({ q })}
        />
        {picker}
        <ScopePicker value={call.scope} onChange={(scope) => change({ scope })} />
        <input
          type="number"
          min={1}
          aria-label="Budget in tokens"
          placeholder="Token budget"
          value={given.budget}
          onChange={(event) => change({ budget: event.target.value })}
          className="control h-7 min-h-0 w-32"
        />
        {!isBriefing && (
          <label className="ml-1 flex items-center gap-1.5 text-muted">
            As of
            <input
              type="date"
              max="9999-12-31"
              value={given.date}
              onChange={(event) => change({ date: event.target.value })}
              className={`control h-7 min-h-0 w-34 ${given.date && "text-ink"}`}
            />
          </label>
        )}
      </Toolbar>
      {isAsked ? (
        <Loaded query={query}>
          {(rehearsal) => (
            <Column wide>
              <Rehearsal rehearsal={rehearsal} />
            </Column>
          )}
        </Loaded>
      ) : (
        <Empty
          icon={FlaskConical}
          title="See what an agent would get"
          text="Type a question to see the exact reply, why each memory ranks where it does, and what the budget cut. Nothing here counts as use."
        />
      )}
    </Page>
  );
}
