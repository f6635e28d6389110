import { announce } from "@/api/actions";
import { client } from "@/api/client";
import { useTeam } from "@/api/status";
import { PreviewDialog } from "@/memory/PreviewDialog";
import { Callout } from "@/ui/Callout";
import { memories } from "@/ui/format";

export function RollbackDialog({ version, onClose }: { version: number; onClose: () => void }) {
  const team = useTeam();
  const target = version ? `version ${version}` : "the beginning";
  const start = (query: { dry_run?: boolean; limit?: number; previewed?: string }) =>
    client.POST("/api/v1/history/{version}/rollback", { params: { path: { version }, query } });
  return (
    <PreviewDialog
      title={`Roll back to ${target}`}
      action="Roll back"
      none={team ? "You have nothing to take back since then." : "Everything already stands as it did then."}
      preview={(limit) => start({ dry_run: true, limit })}
      run={(previewed) => start({ previewed })}
      onDone={(done) => announce(`Rolled back to ${target}`, done)}
      onClose={onClose}
    >
      {(preview) => (
        <>
          <p className="text-soft">
            This is what would change. A rollback is a new version, so it can be undone. What was purged stays purged.
          </p>
          {team && (
            <Callout>
              Only your own changes go back. Your teammates' changes stay.
              {!!preview?.kept &&
                ` ${memories(preview.kept)} of yours will stay too, since a teammate has built on ${preview.kept === 1 ? "it" : "them"}.`}
            </Callout>
          )}
        </>
      )}
    </PreviewDialog>
  );
}
