import { useState } from "react";
import { toast } from "sonner";
import { client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { finished, useTask } from "@/api/useTask";
import { Changes } from "@/memory/Changes";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Confirm } from "@/ui/Confirm";
import { count, memories } from "@/ui/format";
import { Checkbox } from "@/ui/Switch";
import { TaskState } from "@/ui/TaskState";
import { useDialog } from "@/ui/useDialog";

type Props = { source: Schemas["SourceIn"]; preview: Schemas["Preview"]; onDone: () => void };

export function MergeChoice({ source, preview: { author, merge: outcome, only_here }, onDone }: Props) {
  const team = useTeam();
  const isStranger = !author.is_own && !author.is_trusted;
  const [trusts, setTrusts] = useState(false);
  const [appliesPurges, setAppliesPurges] = useState(false);
  const { dialog, show, close } = useDialog();
  const trusted = { ...source, trust: trusts ? author.fingerprint : "" };
  const report =
    (done: string) =>
    ({ diff, notices = [] }: typeof outcome) => {
      toast.success(`${done}: ${count(diff.total, "change")}`, { description: notices.join(" ") });
      onDone();
    };
  const merge = useTask(
    () => client.POST("/api/v1/strands/merge", { body: { ...trusted, purges: appliesPurges ? "apply" : "skip" } }),
    report("Merged"),
  );
  const replace = () =>
    finished(client.POST("/api/v1/strands/import", { body: { ...trusted, replace: true } })).then(report("Imported"));
  const purged = outcome.diff.counts.purged ?? 0;
  const isBarred = isStranger && !trusts;
  return (
    <div className="space-y-3">
      <Changes diff={outcome.diff} none="This store already has everything in the file." />
      {only_here.total > 0 && (
        <p className="text-muted">A merge keeps the {count(only_here.total, "change")} that only this store has.</p>
      )}
      {outcome.conflicts > 0 && (
        <Callout tone="warn">{count(outcome.conflicts, "conflict")} would wait for you in Review.</Callout>
      )}
      {purged > 0 && (
        <Checkbox
          label={`Also purge ${memories(purged)} here, as the file did. This cannot be undone.`}
          isOn={appliesPurges}
          onChange={setAppliesPurges}
        />
      )}
      {isStranger && (
        <Checkbox
          label="I have checked this fingerprint with its owner, and I trust it"
          isOn={trusts}
          onChange={setTrusts}
        />
      )}
      {team && <Callout>The whole team will see what you merge.</Callout>}
      <TaskState label="Merging" task={merge} />
      <div className="flex flex-wrap gap-2">
        <Button look="primary" busy={merge.isPending} disabled={isBarred} onClick={() => merge.mutate()}>
          Merge
        </Button>
        {!team && (
          <Button
            disabled={isBarred || merge.isPending}
            onClick={() =>
              show(
                <Confirm
                  title="Replace this store?"
                  text="Helix makes a backup, then starts over from the file."
                  action="Replace"
                  run={replace}
                  onClose={close}
                />,
              )
            }
          >
            Replace my store
          </Button>
        )}
      </div>
      {dialog}
    </div>
  );
}
