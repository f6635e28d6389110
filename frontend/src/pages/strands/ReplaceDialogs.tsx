import { client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { PreviewDialog } from "@/memory/PreviewDialog";
import { Callout } from "@/ui/Callout";
import { moment } from "@/ui/format";
import { Sentence } from "@/ui/Sentence";

const SIGN_IN = "so you may have to run `helix` to sign in again. An agent that you revoked or limited stays so.";
const RESTORES = {
  personal: `Memories, hand-offs, tokens, settings and sign-ins all go back to then, ${SIGN_IN} The store as it is now is backed up first, so this can be undone.`,
  team: `Your hand-offs, tokens, settings and sign-ins go back to then, ${SIGN_IN}`,
};

/** `onDone` gets the backup of the store that was replaced, if it held anything. */
type Props = { onDone: (earlier: Schemas["Backup"] | null) => void; onClose: () => void };

export function ReplaceDialog({
  source,
  onDone,
  onClose,
}: Props & { source: Pick<Schemas["ImportIn"], "file" | "passphrase" | "trust"> }) {
  return (
    <PreviewDialog
      replacesStore
      title="Replace this store?"
      action="Replace"
      none="The file has the same memories as this store."
      preview={(limit) => client.POST("/api/v1/strands/import/preview", { body: { ...source, limit } })}
      run={(previewed) => client.POST("/api/v1/strands/import", { body: { ...source, replace: true, previewed } })}
      onDone={({ backup }) => onDone(backup)}
      onClose={onClose}
    >
      {(preview) => (
        <>
          <p className="text-soft">
            The file's memories and history take the place of this store's. Tokens and settings stay. Helix makes a
            backup first, so this can be undone.
          </p>
          {preview?.syncs && <Syncs />}
        </>
      )}
    </PreviewDialog>
  );
}

export function RestoreDialog({ backup: { name, at }, onDone, onClose }: Props & { backup: Schemas["Backup"] }) {
  const team = useTeam();
  const path = { name };
  return (
    <PreviewDialog
      replacesStore
      title={`Go back to ${moment(at)}?`}
      action="Restore this backup"
      none={team ? "The team's memories do not change." : "No memory has changed since then."}
      preview={(limit) => client.POST("/api/v1/backups/{name}/preview", { params: { path, query: { limit } } })}
      run={(previewed) => client.POST("/api/v1/backups/{name}/restore", { params: { path, query: { previewed } } })}
      onDone={onDone}
      onClose={onClose}
    >
      {(preview) => (
        <>
          <p className="text-soft">
            <Sentence text={team ? RESTORES.team : RESTORES.personal} />
          </p>
          {preview?.syncs && <Syncs />}
        </>
      )}
    </PreviewDialog>
  );
}

function Syncs() {
  return (
    <Callout>
      This store syncs, so less than this may go: other devices' changes stay, and a memory that was already synced
      comes back with the next sync.
    </Callout>
  );
}
