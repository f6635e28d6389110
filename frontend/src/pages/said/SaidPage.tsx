import { TabbedPage } from "@/shell/TabbedPage";
import { Marks } from "./Marks";
import { Replies } from "./Replies";

const TABS = { replies: Replies, not_useful: Marks };

export default function SaidPage() {
  return <TabbedPage title="What Helix said" tabs={TABS} />;
}
