import { useEffect } from "react";
import { announce } from "@/api/actions";
import { client } from "@/api/client";
import { useTeam } from "@/api/status";
import { useTask } from "@/api/useTask";
import { Changes } from "@/memory/Changes";
import { Callout } from "@/ui/Callout";
import { FormDialog } from "@/ui/Dialog";
import { memories } from "@/ui/format";
import { TaskState } from "@/ui/TaskState";

export function RollbackDialog({ version, onClose }: { version: number; onClose: () => void }) {
  const team = useTeam();
  const start = (dry_run: boolean) =>
    client.POST("/api/v1/history/{version}/rollback", { params: { path: { version }, query: { dry_run } } });
  const preview = useTask(() => start(true));
  const rollback = useTask(
    () => start(false),
    (done) => {
      announce(`Rolled back to version ${version}`, done);
      onClose();
    },
  );
  const { mutate: startPreview } = preview;
  useEffect(() => startPreview(), [startPreview]);
  const { diff, kept } = preview.data ?? {};
  const none = team ? "You have nothing to take back since then." : "Everything already stands as it did then.";
  return (
    <FormDialog
      title={`Roll back to version ${version}`}
      action="Roll back"
      submit={rollback}
      disabled={!diff?.total && !diff?.scopes.length}
      onClose={onClose}
    >
      <p className="text-soft">
        This is what would change. A rollback is a new version, so it can be undone. What was purged stays purged.
      </p>
      {team && (
        <Callout>
          Only your own changes go back. Your teammates' changes stay.
          {!!kept &&
            ` ${memories(kept)} of yours will stay too, since a teammate has built on ${kept === 1 ? "it" : "them"}.`}
        </Callout>
      )}
      <TaskState label="Comparing" task={preview} />
      {diff && <Changes diff={diff} none={none} />}
    </FormDialog>
  );
}
