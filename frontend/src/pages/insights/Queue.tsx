import { act } from "@/api/actions";
import { client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { count, moment, words } from "@/ui/format";
import { Breakdown } from "./Breakdown";
import { Panel } from "./Panel";

export function Queue({ queue, failures }: Pick<Schemas["InsightsOut"], "queue" | "failures">) {
  const retry = failures.length > 0 && (
    <Button onClick={() => act(() => client.POST("/api/v1/upkeep"))}>Retry now</Button>
  );
  return (
    <Panel title="The queue" text="Background work that is waiting or has failed" actions={retry}>
      <Breakdown
        counts={Object.fromEntries(queue.map(({ kind, waiting, failing }) => [kind, waiting + failing]))}
        none="Empty. Nothing has failed."
      />
      {failures.map(({ kind, attempts, error, run_after }, index) => (
        <Callout key={index} tone="warn">
          {words(kind)} failed {count(attempts, "time")}: {error}. Next try: {moment(run_after)}.
        </Callout>
      ))}
    </Panel>
  );
}
