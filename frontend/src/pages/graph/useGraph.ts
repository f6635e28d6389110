import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { toast } from "sonner";
import { act } from "@/api/actions";
import { api, queryClient, type Schemas } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { count } from "@/ui/format";

export type GraphData = Pick<Schemas["GraphOut"], "nodes" | "edges">;
export type GraphNode = Schemas["GraphNode"];

const LARGEST_LIVE = 1000;
const FIRST_NEIGHBOURS = 40;
export const MORE_NEIGHBOURS = 200;

type Expansion = { scope: string; node: string; limit: number };

/** The newest memories, with whatever the user has expanded in this scope. Both follow the store. */
export function useGraph(scope: string, limit: number) {
  const liveness = limit > LARGEST_LIVE ? NOT_LIVE : {};
  const query = api.useQuery("get", "/api/v1/graph", { params: { query: { scope, limit } } }, liveness);
  const [everyExpansion, setExpansions] = useState<Expansion[]>([]);
  const [isExpanding, setExpanding] = useState(false);
  const expansions = everyExpansion.filter((each) => each.scope === scope);
  const pieces = useQueries({
    queries: expansions.map((each) => ({ ...around(each), ...liveness })),
    // A node that is gone answers with an error, and what was drawn for it must go too.
    combine: (results) => results.map(({ data, error }) => (error ? undefined : data)),
  });
  const graph = useMemo(() => union([...pieces, query.data]), [pieces, query.data]);

  const undrawn = (ids: string[] = []) => new Set(ids).difference(new Set(graph.nodes.map(({ id }) => id))).size;
  /** How many of an expanded node's neighbours are still not drawn. */
  const leftOut = (node: string) => undrawn(pieces[expansions.findIndex((each) => each.node === node)]?.left_out);

  const expand = async (node: string, { quietly = false } = {}) => {
    const earlier = expansions.find((each) => each.node === node);
    const next = { scope, node, limit: earlier ? earlier.limit + MORE_NEIGHBOURS : FIRST_NEIGHBOURS };
    setExpanding(true);
    await act(async () => {
      const piece = await queryClient.fetchQuery(around(next));
      const added = union([graph, piece]).nodes.length - graph.nodes.length;
      setExpansions((all) => [...all.filter((each) => each.scope !== scope || each.node !== node), next]);
      if (added || !(quietly || undrawn(piece.left_out)))
        toast(added ? `Added ${count(added, "node")}` : "Its neighbours are already shown", { id: "expansion" });
    });
    setExpanding(false);
  };
  return { query, graph, expand, isExpanding, leftOut };
}

function around(expansion: Expansion) {
  return api.queryOptions("get", "/api/v1/graph/around", { params: { query: expansion } });
}

function union(pieces: (GraphData | undefined)[]): GraphData {
  const distinct = <T extends { id: string }>(items: T[]) => [
    ...new Map(items.map((item) => [item.id, item])).values(),
  ];
  return {
    nodes: distinct(pieces.flatMap((piece) => piece?.nodes ?? [])),
    edges: distinct(pieces.flatMap((piece) => piece?.edges ?? [])),
  };
}
