import { keepPreviousData } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { api } from "@/api/client";
import { ScopePicker } from "@/memory/scopes";
import { Column, Page, Toolbar } from "@/shell/Page";
import { Empty } from "@/ui/Empty";
import { Loaded } from "@/ui/Loaded";
import { Picker } from "@/ui/Picker";
import { SearchBox } from "@/ui/SearchBox";
import { Segments } from "@/ui/Segments";
import { useDebounced } from "@/ui/useDebounced";
import { useUrlState } from "@/ui/useUrlState";
import { Rehearsal } from "./Rehearsal";

const NEW_AGENT = "new-agent";

export default function PlaygroundPage() {
  const [given, change] = useUrlState("q", "tool", "agent", "scope", "budget", "date");
  const agents = api.useQuery("get", "/api/v1/agents").data?.filter((agent) => !agent.revoked) ?? [];
  const scopes = api.useQuery("get", "/api/v1/scopes").data;
  const largest = scopes
    ?.filter(({ name }) => name !== "global")
    .sort((one, other) => other.memories - one.memories)[0];
  const isBriefing = given.tool === "context";
  const call = {
    agent: given.agent || NEW_AGENT,
    tool: isBriefing ? ("memory_context" as const) : ("memory_search" as const),
    query: useDebounced(given.q.trim()),
    scope: given.scope || largest?.name || "global",
    budget_tokens: Number(useDebounced(given.budget)) || null,
    as_of: given.date && new Date(`${given.date}T23:59:59`).toJSON(),
  };
  const isAsked = isBriefing || call.query !== "";
  const query = api.useQuery(
    "post",
    "/api/v1/agents/playground",
    { body: call },
    { enabled: isAsked, placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="Playground"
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
        <Picker
          label="Agent"
          choices={[{ value: "", label: "A new agent" }, ...agents.map(({ name }) => ({ value: name, label: name }))]}
          chosen={[given.agent]}
          onChoose={(agent) => change({ agent })}
        />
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
