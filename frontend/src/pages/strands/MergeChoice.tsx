import { useState } from "react";
import { toast } from "sonner";
import { announce } from "@/api/actions";
import { client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { useTask } from "@/api/useTask";
import { Changes } from "@/memory/Changes";
import { StoreChanged } from "@/memory/PreviewDialog";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { count, memories } from "@/ui/format";
import { Checkbox } from "@/ui/Switch";
import { TaskState } from "@/ui/TaskState";
import { useDialog } from "@/ui/useDialog";
import { ReplaceDialog } from "./ReplaceDialogs";

type Props = {
  source: { file: string; passphrase: string };
  preview: Schemas["Preview"];
  /** A newer preview is on its way. */
  isStale: boolean;
  onMore: () => void;
  onFailure: () => void;
  /** With the backup of the store, if the file replaced it. */
  onDone: (earlier: Schemas["Backup"] | null) => void;
};

export function MergeChoice({ source, preview, isStale, onMore, onFailure, onDone }: Props) {
  const { author, merge: outcome, only_here, fingerprint } = preview;
  const team = useTeam();
  const isStranger = !author.is_own && !author.is_trusted;
  const [trusts, setTrusts] = useState(false);
  const [appliesPurges, setAppliesPurges] = useState(false);
  const { dialog, show, close } = useDialog();
  const trusted = { ...source, trust: trusts ? author.fingerprint : "" };
  const merge = useTask(
    (previewed: string) =>
      client.POST("/api/v1/strands/merge", {
        body: { ...trusted, previewed, purges: appliesPurges ? "apply" : "skip" },
      }),
    (merged) => {
      announce(`Merged: ${count(merged.diff.total, "change")}`, merged);
      if (merged.notices.length) toast(merged.notices.join(" "));
      onDone(null);
    },
  );
  const replaced = (earlier: Schemas["Backup"] | null) => {
    if (!earlier) toast.success("Imported");
    onDone(earlier);
  };
  const purged = outcome.diff.counts.purged ?? 0;
  const isBarred = isStranger && !trusts;
  const wasRefused = merge.isError && merge.variables !== fingerprint;
  return (
    <div className="space-y-3">
      <Changes diff={outcome.diff} none="This store already has everything in the file." onMore={onMore} />
      {only_here.total > 0 && (
        <p className="text-muted">A merge keeps the {count(only_here.total, "change")} that only this store has.</p>
      )}
      {outcome.conflicts > 0 && (
        <Callout tone="warn">{count(outcome.conflicts, "conflict")} would wait for you in Review.</Callout>
      )}
      {purged > 0 && (
        <Checkbox
          label={`Also purge ${memories(purged)} here, as the file did. This cannot be undone, and deletes the backups that hold ${purged === 1 ? "it" : "them"}.`}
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
      {wasRefused ? <StoreChanged /> : <TaskState label="Merging" task={merge} />}
      <div className="flex flex-wrap gap-2">
        <Button
          look="primary"
          busy={merge.isPending}
          disabled={isBarred || isStale}
          onClick={() => merge.mutate(fingerprint, { onError: onFailure })}
        >
          Merge
        </Button>
        {!team && (
          <Button
            disabled={isBarred || merge.isPending}
            onClick={() => show(<ReplaceDialog source={trusted} onDone={replaced} onClose={close} />)}
          >
            Replace my store
          </Button>
        )}
      </div>
      {dialog}
    </div>
  );
}
