import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schemas } from "@/api/client";
import { POLLED } from "@/api/live";
import { type MemoryType, TYPES } from "@/memory/types";
import { Column, Page } from "@/shell/Page";
import { Failure } from "@/ui/Callout";
import { number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { PALETTE } from "@/ui/palette";
import { Segments } from "@/ui/Segments";
import { useUrlState } from "@/ui/useUrlState";
import { Breakdown } from "./Breakdown";
import { DailyChart } from "./DailyChart";
import { ModelUse } from "./ModelUse";
import { Panel } from "./Panel";
import { Queue } from "./Queue";

const PERIODS: Record<string, string> = { 7: "7 days", 30: "30 days", 90: "90 days" };
const LEARNED: Record<string, string> = {
  fold: "Repeats folded",
  supersede: "Facts replaced",
  flag: "Conflicts flagged",
  archive: "Faded and archived",
};

export default function InsightsPage() {
  const [{ days: given }, change] = useUrlState("days");
  const days = Object.hasOwn(PERIODS, given) ? given : "30";
  const period = { params: { query: { days: Number(days) } } };
  // It counts every memory, so it follows changes but does not poll.
  const query = api.useQuery("get", "/api/v1/insights", period, { placeholderData: keepPreviousData });
  const latency = api.useQuery("get", "/api/v1/activity/latency", period, POLLED);
  return (
    <Page
      title="Insights"
      actions={<Segments label="Period" value={days} options={PERIODS} onChange={(next) => change({ days: next })} />}
    >
      <Loaded query={query}>
        {(insights) => (
          <Column wide>
            <div className="space-y-4">
              <Failure error={latency.error} />
              <Totals insights={insights} recalls={latency.data ?? []} />
              <div className="grid gap-4 lg:grid-cols-2">
                <Panel title="Growth" text="Memories added each day">
                  <DailyChart days={insights.days} series={[{ key: "added", name: "Added", color: PALETTE.teal }]} />
                </Panel>
                <Panel title="Recall latency" text="Milliseconds inside the daemon">
                  <DailyChart
                    asLines
                    days={insights.days.map(({ day }) => ({ day, ...latency.data?.find((each) => each.day === day) }))}
                    series={[
                      { key: "p50_ms", name: "Median", color: PALETTE.teal },
                      { key: "p95_ms", name: "95th percentile", color: PALETTE.violet },
                    ]}
                  />
                </Panel>
                <Panel title="Types" text="Active memories, of any age">
                  <Breakdown
                    counts={insights.by_type}
                    colorOf={(type) => TYPES[type as MemoryType].color}
                    none="No memories yet."
                  />
                </Panel>
                <div className="grid gap-4">
                  <Panel title="What Helix worked out" text="Its own changes, each of which can be undone">
                    <Breakdown counts={insights.learned} names={LEARNED} none="Nothing in this period." />
                  </Panel>
                  <Panel title="Secrets redacted" text="Removed before anything was stored">
                    <Breakdown counts={insights.redacted} none="None in this period." />
                  </Panel>
                </div>
                <Panel title="What the gate dropped" text="Slices of conversation with nothing to keep">
                  <Breakdown counts={insights.dropped} none="Nothing in this period." />
                </Panel>
                <Queue queue={insights.queue} failures={insights.failures} />
              </div>
              <ModelUse days={Number(days)} />
            </div>
          </Column>
        )}
      </Loaded>
    </Page>
  );
}

function Totals({ insights, recalls }: { insights: Schemas["InsightsOut"]; recalls: Schemas["DayOfRecall"][] }) {
  const totals = {
    "Active memories": Object.values(insights.by_type),
    Added: insights.days.map((day) => day.added),
    Recalls: recalls.map((day) => day.recalls),
    "Slices dropped": Object.values(insights.dropped),
  };
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      {Object.entries(totals).map(([name, parts]) => (
        <div key={name} className="rounded-lg border px-4 py-3">
          <dt className="text-muted">{name}</dt>
          <dd className="font-semibold text-2xl tracking-tight">
            {number(parts.reduce((sum, part) => sum + part, 0))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
