import {
  Bot,
  ChartColumn,
  Dna,
  FileText,
  FlaskConical,
  FolderGit2,
  Footprints,
  History,
  Inbox,
  Library,
  type LucideIcon,
  MessageSquareQuote,
  Settings,
  Waypoints,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import { MemoriesPage } from "@/pages/memories/MemoriesPage";

function page(title: string, key: string, icon: LucideIcon, group: string, view: ComponentType, name = title) {
  return { title, key, icon, group, view, path: `/${name.toLowerCase()}` };
}

/** The sidebar, the palette, the routes and the `g` shortcuts all come from this list. */
// biome-ignore format: one page a line
export const PAGES = [
  page("Memories", "m", Library, "", MemoriesPage),
  page("Review", "r", Inbox, "", lazy(() => import("@/pages/review/ReviewPage"))),
  page("Documents", "o", FileText, "", lazy(() => import("@/pages/documents/DocumentsPage"))),
  page("Work", "w", Footprints, "", lazy(() => import("@/pages/work/WorkPage"))),
  page("Projects", "p", FolderGit2, "", lazy(() => import("@/pages/projects/ProjectsPage"))),
  page("What Helix said", "e", MessageSquareQuote, "Explore", lazy(() => import("@/pages/said/SaidPage")), "said"),
  page("Playground", "l", FlaskConical, "Explore", lazy(() => import("@/pages/playground/PlaygroundPage"))),
  page("Graph", "h", Waypoints, "Explore", lazy(() => import("@/pages/graph/GraphPage"))),
  page("Timeline", "t", History, "Explore", lazy(() => import("@/pages/timeline/TimelinePage"))),
  page("Insights", "i", ChartColumn, "Explore", lazy(() => import("@/pages/insights/InsightsPage"))),
  page("Agents", "a", Bot, "Manage", lazy(() => import("@/pages/agents/AgentsPage"))),
  page("Strands", "d", Dna, "Manage", lazy(() => import("@/pages/strands/StrandsPage"))),
  page("Settings", "s", Settings, "Manage", lazy(() => import("@/pages/settings/SettingsPage"))),
];
