import { Tag } from "lucide-react";
import { useState } from "react";
import { MemoryLine } from "@/memory/MemoryLine";
import { useMatches } from "@/memory/useMatches";
import { Failure } from "@/ui/Callout";
import { SearchBox } from "@/ui/SearchBox";
import type { GraphNode } from "./useGraph";

const NAMES_SHOWN = 3;

/** Finds names that are drawn, and any memory in the scope, drawn or not. */
export function GraphSearch({
  scope,
  nodes,
  onFind,
}: {
  scope: string;
  nodes: GraphNode[];
  onFind: (id: string) => void;
}) {
  const [typed, setTyped] = useState("");
  const { memories, error, isSearching } = useMatches(typed, scope);
  const wanted = typed.trim().toLowerCase();
  const names = nodes
    .filter((node) => node.kind === "entity" && node.label.toLowerCase().includes(wanted))
    .slice(0, NAMES_SHOWN);
  const results = [
    ...names.map(({ id, label }) => ({
      id,
      line: (
        <>
          <Tag className="text-muted" />
          {label}
        </>
      ),
    })),
    ...memories.map((memory) => ({ id: memory.id, line: <MemoryLine memory={memory} /> })),
  ];
  const find = (id?: string) => {
    if (!id || !wanted) return;
    setTyped("");
    onFind(id);
  };
  return (
    <div className="relative flex min-w-0 flex-1 basis-full sm:basis-44">
      <SearchBox
        label="Find a memory or a name"
        value={typed}
        onChange={setTyped}
        onEnter={() => find(results[0]?.id)}
      />
      {wanted && (
        <div className="absolute inset-x-0 top-9 z-20 max-w-lg rounded-lg bg-raised p-1 shadow-pop">
          {results.map(({ id, line }) => (
            <button key={id} type="button" onClick={() => find(id)} className="option w-full text-left hover:bg-chosen">
              {line}
            </button>
          ))}
          <Failure error={error} />
          {!results.length && !error && (
            <p className="p-2 text-muted">{isSearching ? "Searching…" : "Nothing matches."}</p>
          )}
        </div>
      )}
    </div>
  );
}
