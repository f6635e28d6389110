import { act } from "@/api/actions";
import { client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Confirm } from "@/ui/Confirm";
import { count, moment, number, words } from "@/ui/format";
import { useDialog } from "@/ui/useDialog";
import { Breakdown } from "./Breakdown";
import { Panel } from "./Panel";

const NAMES: Record<string, string> = { slice: "Learning from a conversation" };

export function Queue({ queue, failures }: Pick<Schemas["InsightsOut"], "queue" | "failures">) {
  const { dialog, show, close } = useDialog();
  const failed = queue.reduce((sum, { failing }) => sum + failing, 0);
  const discard = ({ id, text }: Schemas["FailedJobOut"]) =>
    show(
      <Confirm
        title="Discard this job?"
        text={`Helix will not try it again. ${text ? "Its text was never stored as a memory, and is lost." : "No memory is lost."}`}
        action="Discard the job"
        run={() => client.DELETE("/api/v1/jobs/{job}", { params: { path: { job: id } } })}
        onClose={close}
      />,
    );
  const retry = failed > 0 && <Button onClick={() => act(() => client.POST("/api/v1/jobs/retry"))}>Retry now</Button>;
  return (
    <Panel title="The queue" text="Background work that is waiting or has failed" actions={retry}>
      <Breakdown
        counts={Object.fromEntries(queue.map(({ kind, waiting }) => [kind, waiting]))}
        names={NAMES}
        none={failed ? `${count(failed, "job")} failed. Nothing else is waiting.` : "Empty. Nothing has failed."}
      />
      {failed > 0 && (
        <ul aria-label="Failed jobs" className="max-h-80 space-y-2 overflow-y-auto">
          {failures.map((job) => (
            <li key={job.id}>
              <Callout tone="warn">
                <div className="flex items-start gap-3">
                  <div className="min-w-0 flex-1">
                    {NAMES[job.kind] ?? words(job.kind)} failed {count(job.attempts, "time")}: {job.error}. Next try:{" "}
                    {moment(job.run_after)}.{job.text && <p className="line-clamp-2 text-soft">“{job.text}”</p>}
                  </div>
                  {job.is_own && (
                    <Button className="text-ink" onClick={() => discard(job)}>
                      Discard
                    </Button>
                  )}
                </div>
              </Callout>
            </li>
          ))}
        </ul>
      )}
      {failed > failures.length && (
        <p className="text-muted text-xs">{number(failed - failures.length)} more have failed.</p>
      )}
      {dialog}
    </Panel>
  );
}
