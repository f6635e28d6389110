import { TabbedPage } from "@/shell/TabbedPage";
import { Backups } from "./Backups";
import { Export } from "./Export";
import { Keys } from "./Keys";
import { Receive } from "./Receive";
import { Sync } from "./Sync";

const TABS = { files: Files, sync: Sync, keys: Keys, backups: Backups };

export default function StrandsPage() {
  return <TabbedPage title="Strands" tabs={TABS} />;
}

function Files() {
  return (
    <>
      <Export />
      <Receive />
    </>
  );
}
