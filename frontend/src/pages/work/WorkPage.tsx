import { TabbedPage } from "@/shell/TabbedPage";
import { Capture } from "../settings/Capture";
import { Recent } from "./Recent";

const TABS = { recent: Recent, capture: Capture };

export default function WorkPage() {
  return <TabbedPage title="Work" tabs={TABS} />;
}
