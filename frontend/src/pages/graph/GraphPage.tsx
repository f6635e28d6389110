import { Waypoints } from "lucide-react";
import { useState } from "react";
import { ScopePicker } from "@/memory/scopes";
import { Page, Toolbar } from "@/shell/Page";
import { Empty } from "@/ui/Empty";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Picker } from "@/ui/Picker";
import { Segments } from "@/ui/Segments";
import { useHotkeys } from "@/ui/useHotkeys";
import { useUrlState } from "@/ui/useUrlState";
import { Canvas } from "./Canvas";
import { GraphSearch } from "./GraphSearch";
import { Legend } from "./Legend";
import { NodeCard } from "./NodeCard";
import { useGraph } from "./useGraph";

const SIZES = [50, 300, 1000, 5000].map((size) => ({ value: String(size), label: `Newest ${number(size)}` }));

export default function GraphPage() {
  const [{ scope, limit, by }, change] = useUrlState("scope", "limit", "by");
  const size = limit || "300";
  const clusterBy = by === "type" || (!by && scope) ? "type" : "scope";
  const { query, graph, expand, isExpanding, leftOut } = useGraph(scope || "*", Number(size));
  const [selected, select] = useState("");
  const node = graph.nodes.find(({ id }) => id === selected);
  useHotkeys({ Escape: () => select("") });
  const find = (id: string) => {
    select(id);
    expand(id, { quietly: true });
  };
  return (
    <Page
      title="Graph"
      note={query.data && `${count(graph.nodes.length, "node")}, ${count(graph.edges.length, "edge")}`}
    >
      <Toolbar>
        <GraphSearch scope={scope || "*"} nodes={graph.nodes} onFind={find} />
        <ScopePicker isFilter none="Every scope" value={scope} onChange={(next) => change({ scope: next })} />
        <Picker label="Size" choices={SIZES} chosen={[size]} onChoose={(next) => change({ limit: next })} />
        <Segments
          label="Cluster by"
          value={clusterBy}
          options={{ scope: "By project", type: "By type" }}
          onChange={(next) => change({ by: next })}
        />
      </Toolbar>
      <Loaded query={query}>
        {() =>
          graph.nodes.length ? (
            <div className="relative min-h-0 flex-1">
              <Canvas
                key={`${scope} ${size} ${clusterBy}`}
                data={graph}
                clusterBy={clusterBy}
                selected={node?.id ?? ""}
                onSelect={select}
                onExpand={find}
              />
              {node && (
                <NodeCard
                  node={node}
                  graph={graph}
                  leftOut={leftOut(node.id)}
                  isExpanding={isExpanding}
                  onSelect={select}
                  onExpand={() => expand(node.id)}
                />
              )}
            </div>
          ) : (
            <Empty
              icon={Waypoints}
              title="Nothing to draw yet"
              text="Memories appear here, joined by their links and by the things that they name."
            />
          )
        }
      </Loaded>
      <Legend nodes={graph.nodes} />
    </Page>
  );
}
