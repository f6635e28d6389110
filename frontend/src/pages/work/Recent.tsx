import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "@/api/client";
import { POLLED } from "@/api/live";
import { useTeam } from "@/api/status";
import { AgentFilter } from "@/memory/AgentFilter";
import { ScopePicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Rows, Section } from "@/ui/Card";
import { number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Picker } from "@/ui/Picker";
import { Segments } from "@/ui/Segments";
import { useUrlState } from "@/ui/useUrlState";
import { Conversation } from "./Conversation";

type Entry = Schemas["WorkOut"];

const PAGE = 50;
const MOST = 500;
const KINDS = { all: "All", "hand-off": "Hand-offs", lesson: "Lessons" };
const STATUSES = [
  { value: "", label: "In use" },
  { value: "forgotten", label: "Dropped" },
  { value: "archived", label: "Stopped working" },
];

export function Recent() {
  const [filters, change] = useUrlState("scope", "agent", "kind", "status");
  const kind = filters.kind === "hand-off" || filters.kind === "lesson" ? filters.kind : undefined;
  const status = filters.status === "forgotten" || filters.status === "archived" ? filters.status : undefined;
  const [limit, setLimit] = useState(PAGE);
  const params = { query: { scope: filters.scope || "*", agent: filters.agent, kind, status, limit } } as const;
  const query = api.useQuery("get", "/api/v1/work", { params }, { ...POLLED, placeholderData: keepPreviousData });
  const isOff = api.useQuery("get", "/api/v1/capture").data?.every(({ capture }) => capture !== "work");
  const lasting = useTeam() ? "that the whole team can read" : "that is exported and synced";
  const empty = Object.values(filters).some(Boolean)
    ? "Nothing matches these filters."
    : "Nothing yet. With capture on, each conversation leaves a hand-off, and each fix a lesson.";
  return (
    <Section
      title="Hand-offs and lessons"
      text={`They stay on this machine, and expire. Keep one to make it a lasting memory ${lasting}.`}
    >
      {isOff && (
        <Callout>
          No agent's work is being captured.{" "}
          <Link href="/work?tab=capture" className="link">
            Choose what to capture
          </Link>
        </Callout>
      )}
      <div className="flex flex-wrap items-center gap-1.5">
        <Segments
          label="Kind"
          options={KINDS}
          value={kind ?? "all"}
          onChange={(kind) => change({ kind: kind === "all" ? "" : kind })}
        />
        <ScopePicker isFilter none="Every scope" value={filters.scope} onChange={(scope) => change({ scope })} />
        <AgentFilter agents={query.data?.agents} value={filters.agent} onChange={(agent) => change({ agent })} />
        <Picker
          isFilter
          label="Status"
          choices={STATUSES}
          chosen={[status ?? ""]}
          onChoose={(status) => change({ status })}
        />
      </div>
      <Loaded query={query}>
        {({ entries, total }) => (
          <>
            {!entries.length && <Rows empty={empty}>{[]}</Rows>}
            {byConversation(entries).map(([key, own]) => (
              <Conversation key={key} entries={own} />
            ))}
            {entries.length < total && (
              <p className="flex items-center gap-3 text-muted">
                {limit < MOST && <Button onClick={() => setLimit(limit + PAGE)}>Show older</Button>}
                The latest {number(entries.length)} of {number(total)}
              </p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

/** In the order of each conversation's latest entry. */
function byConversation(entries: Entry[]) {
  const groups = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of entries) {
    const key = `${entry.conversation} ${entry.scope}`;
    const earlier = groups.get(key);
    groups.set(key, earlier ? [...earlier, entry] : [entry]);
  }
  return [...groups];
}
