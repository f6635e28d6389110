import { Link } from "wouter";
import { api } from "@/api/client";
import { Row, Rows } from "@/ui/Card";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Progress } from "@/ui/Progress";
import { Panel } from "./Panel";

export function ModelUse({ days }: { days: number }) {
  const query = api.useQuery("get", "/api/v1/llm/usage", { params: { query: { days } } });
  return (
    <Panel title="Language models" text="Calls and their estimated cost">
      <Loaded query={query}>
        {({ providers, calls_today, daily_cap, models }) => (
          <>
            {providers.length ? (
              <div className="space-y-1.5">
                <p>
                  {number(calls_today)} of {count(daily_cap, "call")} used today
                </p>
                <Progress label="Daily cap" fraction={calls_today / Math.max(daily_cap, 1)} />
              </div>
            ) : (
              <p className="text-muted">
                Off, so nothing is sent and nothing is spent.{" "}
                <Link href="/settings?tab=models" className="link">
                  Turn one on
                </Link>
              </p>
            )}
            {models.length > 0 && (
              <Rows>
                {models.map((use) => (
                  <Row
                    key={use.model}
                    title={use.model}
                    detail={`${count(use.calls, "call")} · ${number(use.failures)} failed · ${number(use.cache_hits)} cached · ${number(use.tokens_in)} tokens in, ${number(use.tokens_out)} out`}
                  >
                    {use.cost === null ? <span className="text-muted">Price unknown</span> : `$${use.cost.toFixed(4)}`}
                  </Row>
                ))}
              </Rows>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
