import { DatabaseBackup } from "lucide-react";
import { useState } from "react";
import { api, client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { useTask } from "@/api/useTask";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Row, Rows, Section } from "@/ui/Card";
import { bytes, moment, words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { RestoreDialog } from "./ReplaceDialogs";
import { Replaced } from "./Replaced";

const COVERS = {
  personal: "Encrypted copies of the store, on this machine. To outlive the disk, export a strand.",
  team: "These cover only this home's own file: its tokens, keys and settings. To back up the team's memories, export a strand or dump the database.",
};
const REASONS: Record<string, string> = { replace: "Before a replace", restore: "Before a restore" };

export function Backups() {
  const covers = useTeam() ? COVERS.team : COVERS.personal;
  const query = api.useQuery("get", "/api/v1/backups");
  const backUp = useTask(() => client.POST("/api/v1/backups"));
  const [earlier, setEarlier] = useState<Schemas["Backup"] | null>(null);
  const { dialog, show, close } = useDialog();
  const confirmRestore = (backup: Schemas["Backup"]) =>
    show(<RestoreDialog backup={backup} onDone={setEarlier} onClose={close} />);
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
      {earlier && <Replaced what="Restored." earlier={earlier} onUndone={() => setEarlier(null)} />}
      <Loaded query={query}>
        {(backups) => (
          <Rows empty="No backups yet.">
            {backups.map((backup) => (
              <Row
                key={backup.name}
                icon={<DatabaseBackup />}
                title={moment(backup.at)}
                detail={`${REASONS[backup.reason] ?? words(backup.reason)} · ${bytes(backup.size)}`}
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
