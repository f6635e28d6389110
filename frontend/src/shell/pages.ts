import { Library, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { MemoriesPage } from "@/pages/memories/MemoriesPage";

type PageEntry = { path: string; title: string; icon: LucideIcon; key: string; group: string; view: ComponentType };

/** The sidebar, the palette, the routes and the `g` shortcuts all come from this list. */
export const PAGES: PageEntry[] = [
  { path: "/memories", title: "Memories", icon: Library, key: "m", group: "", view: MemoriesPage },
];
