import { useMemo, useState } from "react";
import { toast } from "sonner";
import { act } from "@/api/actions";
import { api, body, client, type Schemas } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { count } from "@/ui/format";

export type GraphData = Pick<Schemas["GraphOut"], "nodes" | "edges">;
export type GraphNode = Schemas["GraphNode"];

const LARGEST_LIVE = 1000;

/** The newest memories, with whatever the user has expanded in this scope. */
export function useGraph(scope: string, limit: number) {
  const query = api.useQuery(
    "get",
    "/api/v1/graph",
    { params: { query: { scope, limit } } },
    limit > LARGEST_LIVE ? NOT_LIVE : {},
  );
  const [pieces, setPieces] = useState<(GraphData & { scope: string })[]>([]);
  const [isExpanding, setExpanding] = useState(false);
  const graph = useMemo(
    () => union([...pieces.filter((piece) => piece.scope === scope), query.data ?? { nodes: [], edges: [] }]),
    [pieces, scope, query.data],
  );

  const expand = async (node: string, { quietly = false } = {}) => {
    setExpanding(true);
    await act(async () => {
      const piece = await body(client.GET("/api/v1/graph/around", { params: { query: { node, scope } } }));
      const added = union([graph, piece]).nodes.length - graph.nodes.length;
      if (added) setPieces((earlier) => [...earlier, { ...piece, scope }]);
      if (added || !quietly)
        toast(added ? `Added ${count(added, "node")}` : "Its neighbours are already shown", { id: "expansion" });
    });
    setExpanding(false);
  };
  return { query, graph, expand, isExpanding };
}

function union(pieces: GraphData[]): GraphData {
  const distinct = <T extends { id: string }>(items: T[]) => [
    ...new Map(items.map((item) => [item.id, item])).values(),
  ];
  return {
    nodes: distinct(pieces.flatMap((piece) => piece.nodes)),
    edges: distinct(pieces.flatMap((piece) => piece.edges)),
  };
}
