import { DatabaseBackup } from "lucide-react";
import { toast } from "sonner";
import { api, client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { finished, useTask } from "@/api/useTask";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Row, Rows, Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { bytes, moment, words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";

const PERSONAL = {
  covers: "Encrypted copies of the store, on this machine. To outlive the disk, export a strand.",
  restores:
    "Memories, tokens, settings and sign-ins all go back to then, so you may have to run `helix` to sign in again. The store as it is now is backed up first.",
};
const TEAM = {
  covers:
    "These cover only this home's own file: its tokens, keys and settings. To back up the team's memories, export a strand or dump the database.",
  restores:
    "Your tokens, settings and sign-ins go back to then, so you may have to run `helix` to sign in again. The team's memories do not change.",
};

export function Backups() {
  const { covers, restores } = useTeam() ? TEAM : PERSONAL;
  const query = api.useQuery("get", "/api/v1/backups");
  const backUp = useTask(() => client.POST("/api/v1/backups"));
  const { dialog, show, close } = useDialog();
  const confirmRestore = ({ name, at }: Schemas["Backup"]) =>
    show(
      <Confirm
        title={`Go back to ${moment(at)}?`}
        text={restores}
        action="Restore this backup"
        run={() =>
          finished(client.POST("/api/v1/backups/{name}/restore", { params: { path: { name } } })).then(() =>
            toast.success("Restored"),
          )
        }
        onClose={close}
      />,
    );
  return (
    <Section
      title="Backups"
      text={covers}
      actions={
        <Button busy={backUp.isPending} onClick={() => backUp.mutate()}>
          Back up now
        </Button>
      }
    >
      <Failure error={backUp.error} />
      <Loaded query={query}>
        {(backups) => (
          <Rows empty="No backups yet.">
            {backups.map((backup) => (
              <Row
                key={backup.name}
                icon={<DatabaseBackup />}
                title={moment(backup.at)}
                detail={`${words(backup.reason)} · ${bytes(backup.size)}`}
              >
                <Button onClick={() => confirmRestore(backup)}>Restore</Button>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}
