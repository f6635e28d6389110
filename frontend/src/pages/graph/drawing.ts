import type Graph from "graphology";
import { scopeLabel } from "@/memory/scopes";
import { type MemoryType, TYPES } from "@/memory/types";
import { words } from "@/ui/format";
import type { Layout, LayoutRequest } from "./layout.worker";
import type { GraphData } from "./useGraph";

export type ClusterBy = "scope" | "type";
export type Drawn = {
  id: string;
  x: number;
  y: number;
  kind: "memory" | "entity" | "cluster";
  label: string;
  size: number;
  color?: string;
};

const LABEL_CHARS = 26;
const ENTITY_SCALE = 1.45;

/** An entity joins the cluster of the first memory that names it. Nodes already drawn start from where they are. */
export function layoutRequest(
  data: GraphData,
  clusterBy: ClusterBy,
  drawn: Graph<Drawn>,
  aspect: number,
): LayoutRequest {
  const clusters = new Map<string, string>();
  for (const { id, kind, scope = "", type } of data.nodes) {
    if (kind === "memory") clusters.set(id, clusterBy === "scope" ? scopeLabel(scope) : words(type));
  }
  for (const { start, end } of data.edges) if (!clusters.has(end)) clusters.set(end, clusters.get(start) ?? "");
  return {
    aspect,
    nodes: data.nodes.map(({ id }) => ({
      ...(drawn.hasNode(id) && drawn.getNodeAttributes(id)),
      id,
      cluster: clusters.get(id) ?? "",
    })),
    links: data.edges.map(({ start, end }) => ({ source: start, target: end })),
  };
}

export function draw(graph: Graph<Drawn>, data: GraphData, layout: Layout): void {
  const points = new Map(layout.nodes.map(({ id, x, y }) => [id, { x, y }]));
  const size = Math.max(1.6, Math.min(6, 70 / Math.sqrt(data.nodes.length)));
  graph.clear();
  for (const { id, kind, type, label } of data.nodes) {
    const line = label.replace(/\s+/g, " ");
    graph.addNode(id, {
      ...(points.get(id) as { x: number; y: number }),
      id,
      kind,
      label: line.length > LABEL_CHARS ? `${line.slice(0, LABEL_CHARS - 1)}…` : line,

      size: kind === "entity" ? size * ENTITY_SCALE : size,
      color: kind === "memory" ? TYPES[type as MemoryType].color : undefined,
    });
  }
  for (const { id, x, y } of layout.clusters)
    graph.addNode(`cluster:${id}`, { id: `cluster:${id}`, x, y, kind: "cluster", label: id, size: 0.01 });
  for (const { id, start, end } of data.edges) graph.addEdgeWithKey(id, start, end);
}
