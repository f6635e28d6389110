import { Expand, Tag, X } from "lucide-react";
import { Link } from "wouter";
import { memoryPath } from "@/memory/paths";
import { relationName } from "@/memory/relations";
import { scopeLabel } from "@/memory/scopes";
import { TypeIcon } from "@/memory/types";
import { Button, buttonClass, IconButton } from "@/ui/Button";
import { count, number, words } from "@/ui/format";
import { type GraphData, type GraphNode, MORE_NEIGHBOURS } from "./useGraph";

type Props = {
  node: GraphNode;
  graph: GraphData;
  leftOut: number;
  isExpanding: boolean;
  onSelect: (id: string) => void;
  onExpand: () => void;
};

export function NodeCard({ node, graph, leftOut, isExpanding, onSelect, onExpand }: Props) {
  const edges = graph.edges.filter(({ start, end }) => start === node.id || end === node.id);
  const labels = new Map(graph.nodes.map(({ id, label }) => [id, label]));
  const isMemory = node.kind === "memory";
  return (
    <aside
      aria-label="Selected node"
      className="absolute top-3 right-3 flex max-h-[45%] flex-col rounded-xl bg-raised shadow-pop max-sm:left-3 sm:max-h-[calc(100%-5rem)] sm:w-80"
    >
      <div className="space-y-2 p-4 pt-2.5">
        <div className="flex items-center gap-2 text-muted text-xs">
          {isMemory ? <TypeIcon type={node.type} /> : <Tag />}
          <span className="flex-1">
            {words(node.type)}
            {node.scope && ` in ${scopeLabel(node.scope)}`}
          </span>
          <IconButton label="Close" icon={X} onClick={() => onSelect("")} className="-mr-2" />
        </div>
        <h2 className="wrap-anywhere font-medium text-[14px]">{node.label}</h2>
        <p className="text-muted text-xs">
          {count(edges.length, "connection")} drawn
          {leftOut > 0 && `. ${count(leftOut, "related memory is", "related memories are")} not drawn yet.`}
        </p>
        <div className="flex gap-2 pt-1">
          <Button icon={Expand} busy={isExpanding} onClick={onExpand}>
            {leftOut ? `Show ${number(Math.min(leftOut, MORE_NEIGHBOURS))} more` : "Expand"}
          </Button>
          {isMemory && (
            <Link href={memoryPath(node.id)} className={`${buttonClass()} px-2.5`}>
              Open
            </Link>
          )}
        </div>
      </div>
      <ul className="overflow-y-auto border-t p-1.5 empty:hidden">
        {edges.map(({ id, start, end, relation }) => {
          const other = start === node.id ? end : start;
          return (
            <li key={id}>
              <button
                type="button"
                onClick={() => onSelect(other)}
                className="w-full rounded-md px-2.5 py-1.5 text-left hover:bg-chosen"
              >
                <span className="block text-muted text-xs">{relationName(relation, start === node.id)}</span>
                <span className="wrap-anywhere line-clamp-2">{labels.get(other)}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </aside>
  );
}
