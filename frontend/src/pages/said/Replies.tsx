import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { body, client } from "@/api/client";
import { POLLED } from "@/api/live";
import { AgentFilter } from "@/memory/AgentFilter";
import { ScopePicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { NextPage } from "@/ui/NextPage";
import { Picker } from "@/ui/Picker";
import { useDialog } from "@/ui/useDialog";
import { useUrlState } from "@/ui/useUrlState";
import { OCCASIONS, type Occasion } from "./occasions";
import { Reply } from "./Reply";

const PAGE = 30;
const OCCASION_CHOICES = [
  { value: "", label: "Any occasion" },
  ...Object.entries(OCCASIONS).map(([value, { title }]) => ({ value, label: title })),
];

export function Replies() {
  const [{ scope, agent, occasion }, change] = useUrlState("scope", "agent", "occasion");
  const filters = { scope, agent, occasion: occasion in OCCASIONS ? (occasion as Occasion) : undefined };
  const { dialog, show, close } = useDialog();
  const query = useInfiniteQuery({
    queryKey: ["replies", filters],
    queryFn: ({ pageParam: before }) =>
      body(client.GET("/api/v1/replies", { params: { query: { ...filters, before, limit: PAGE } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page, pages) => (pages.length * PAGE < page.total ? page.replies.at(-1)?.at : undefined),
    placeholderData: keepPreviousData,
    ...POLLED,
  });
  const first = query.data?.pages[0];
  const clearing = (
    <Confirm
      title="Clear what Helix said?"
      text="This empties the log for every agent and project. Memories, and what you marked as not useful, stay."
      action="Clear"
      run={() => client.DELETE("/api/v1/replies")}
      onClose={close}
    />
  );
  const empty =
    scope || agent || occasion
      ? "No reply matches these filters."
      : "Nothing yet. A briefing shows here when a connected agent starts a conversation.";
  return (
    <Section
      title="Briefings and hook replies"
      text="What Helix put into your agents' conversations in the last 30 days. It stays on this machine."
      actions={
        <Button disabled={!first?.agents.length} onClick={() => show(clearing)}>
          Clear
        </Button>
      }
    >
      <div className="flex flex-wrap items-center gap-1.5">
        <ScopePicker isFilter none="Every scope" value={scope} onChange={(scope) => change({ scope })} />
        <AgentFilter agents={first?.agents} value={agent} onChange={(agent) => change({ agent })} />
        <Picker
          isFilter
          label="Occasion"
          choices={OCCASION_CHOICES}
          chosen={[filters.occasion ?? ""]}
          onChoose={(occasion) => change({ occasion })}
        />
        {first && <span className="ml-auto text-muted text-xs">{count(first.total, "reply", "replies")}</span>}
      </div>
      <Loaded query={query}>
        {({ pages }) => (
          <Rows empty={empty}>
            {pages.flatMap((page) => page.replies.map((reply) => <Reply key={reply.id} reply={reply} />))}
          </Rows>
        )}
      </Loaded>
      <NextPage query={query} />
      {dialog}
    </Section>
  );
}
