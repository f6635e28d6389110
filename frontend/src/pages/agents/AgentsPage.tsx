import { KeyRound } from "lucide-react";
import { TabbedPage } from "@/shell/TabbedPage";
import { Button } from "@/ui/Button";
import { useDialog } from "@/ui/useDialog";
import { Activity } from "./Activity";
import { Catalog } from "./Catalog";
import { ConnectionsTab } from "./Connections";
import { Roster } from "./Roster";
import { TokenDialog } from "./TokenDialog";

const TABS = { agents: Roster, connect: ConnectionsTab, activity: Activity, tools: Catalog };

export default function AgentsPage() {
  const { dialog, show, close } = useDialog();
  return (
    <>
      <TabbedPage
        title="Agents"
        tabs={TABS}
        actions={
          <Button icon={KeyRound} onClick={() => show(<TokenDialog onClose={close} />)}>
            New token
          </Button>
        }
      />
      {dialog}
    </>
  );
}
