import { TabbedPage } from "@/shell/TabbedPage";
import { Budgets } from "./Budgets";
import { Capture } from "./Capture";
import { Doctor } from "./Doctor";
import { General } from "./General";
import { Models } from "./Models";
import { Protection } from "./Protection";
import { Upkeep } from "./Upkeep";

const TABS = { general: General, models: Models, recall: Recall, upkeep: Upkeep, security: Protection, doctor: Doctor };

export default function SettingsPage() {
  return <TabbedPage title="Settings" tabs={TABS} />;
}

function Recall() {
  return (
    <>
      <Budgets />
      <Capture />
    </>
  );
}
