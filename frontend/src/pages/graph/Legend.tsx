import { TYPES } from "@/memory/types";
import { words } from "@/ui/format";
import type { GraphNode } from "./useGraph";

export function Legend({ nodes }: { nodes: GraphNode[] }) {
  if (!nodes.length) return null;
  const present = new Set(nodes.map((node) => (node.kind === "memory" ? node.type : "shared_name")));
  const keys = Object.entries({ ...TYPES, shared_name: { color: "var(--color-soft)" } }).filter(([type]) =>
    present.has(type),
  );
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-3.5 gap-y-1 border-t px-4 py-2 text-muted text-xs">
      {keys.map(([type, { color }]) => (
        <li key={type} className="flex items-center gap-1.5">
          <span className="size-2 rounded-full" style={{ background: color }} />
          {words(type)}
        </li>
      ))}
    </ul>
  );
}
