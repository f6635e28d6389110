import { useInfiniteQuery } from "@tanstack/react-query";
import { BookOpen, PenLine } from "lucide-react";
import { Link } from "wouter";
import { api, body, client, type Schemas } from "@/api/client";
import { POLLED } from "@/api/live";
import { actorName } from "@/memory/actors";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { memories, words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { NextPage } from "@/ui/NextPage";
import { Picker } from "@/ui/Picker";
import { Time } from "@/ui/Time";
import { useDialog } from "@/ui/useDialog";
import { useUrlState } from "@/ui/useUrlState";

const SHOWN = 3;
const ERRORS: Record<string, string> = { forbidden: "Refused", unauthenticated: "Refused", error: "Failed" };

export function Activity() {
  const [{ agent }, change] = useUrlState("agent");
  const names = api.useQuery("get", "/api/v1/agents").data?.map(({ name }) => ({ value: name, label: name })) ?? [];
  const { dialog, show, close } = useDialog();
  const query = useInfiniteQuery({
    queryKey: ["activity", agent],
    queryFn: ({ pageParam: before }) => body(client.GET("/api/v1/activity", { params: { query: { agent, before } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next_before,
    ...POLLED,
  });
  const clearing = (
    <Confirm
      title="Clear the activity log?"
      text="This clears it for every agent. Memories are not touched."
      action="Clear"
      run={() => client.DELETE("/api/v1/activity")}
      onClose={close}
    />
  );
  const actions = (
    <>
      <Picker
        isFilter
        label="Agent"
        choices={[{ value: "", label: "Any agent" }, ...names]}
        chosen={[agent]}
        onChoose={(name) => change({ agent: name })}
      />
      <Button onClick={() => show(clearing)}>Clear</Button>
    </>
  );
  return (
    <Section
      title="What agents read and wrote"
      text="Refused and empty calls too. A hook around a tool is listed when it adds something."
      actions={actions}
    >
      <Loaded query={query}>
        {({ pages }) => (
          <Rows empty="No calls yet.">
            {pages.flatMap((page) => page.entries.map((entry) => <Entry key={entry.id} entry={entry} />))}
          </Rows>
        )}
      </Loaded>
      <NextPage query={query} />
      {dialog}
    </Section>
  );
}

function Entry({ entry }: { entry: Schemas["ActivityEntry"] }) {
  return (
    <li className="flex gap-3 px-4 py-2.5">
      {entry.writes ? <PenLine className="mt-0.5 text-accent" /> : <BookOpen className="mt-0.5 text-muted" />}
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-baseline gap-x-2">
          <span className="font-medium">{actorName(entry.agent)}</span>
          <span className="font-mono text-soft text-xs">{entry.action}</span>
          {entry.error && <Badge tone="bad">{ERRORS[entry.error] ?? words(entry.error)}</Badge>}
          <span className="text-muted text-xs">
            {[
              scopeLabel(entry.scope),
              ...(entry.error ? [] : [memories(entry.memory_count), `${Math.round(entry.milliseconds)} ms`]),
            ]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </p>
        {entry.memories.slice(0, SHOWN).map(({ id, preview }) => (
          <Link key={id} href={memoryPath(id)} className="block truncate text-muted leading-6 hover:text-accent">
            {preview || id}
          </Link>
        ))}
      </div>
      <Time at={entry.at} className="text-muted text-xs leading-5" />
    </li>
  );
}
