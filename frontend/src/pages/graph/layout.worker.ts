/** Places nodes off the main thread: each cluster gets a disc, and links pull its nodes together within it. */
import { forceCollide, forceLink, forceSimulation, forceX, forceY } from "d3-force";
import { packSiblings } from "d3-hierarchy";

export type Point = { id: string; x: number; y: number };
export type LayoutRequest = {
  aspect: number;
  nodes: (Partial<Point> & { id: string; cluster: string })[];
  links: { source: string; target: string }[];
};
export type Layout = { nodes: Point[]; clusters: Point[] };

const SPACING = 10;
const TICKS = 90;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

addEventListener("message", ({ data }: MessageEvent<LayoutRequest>) => {
  // The discs pack into a circle, which is widened to fill the view and to make room for labels.
  const stretch = Math.max(1, Math.min(data.aspect, 1.7));
  const groups = Map.groupBy(data.nodes, (node) => node.cluster);

  const discs = packSiblings(
    [...groups]
      .map(([id, members]) => ({ id, members, r: SPACING * (1.35 * Math.sqrt(members.length) + 3) }))
      .sort((one, other) => other.r - one.r),
  );
  const nodes = discs.flatMap((disc) =>
    disc.members.map(({ id, x, y }, index) => ({
      id,
      disc,
      x: x !== undefined ? x / stretch : disc.x + SPACING * Math.sqrt(index) * Math.cos(index * GOLDEN_ANGLE),
      y: y ?? disc.y + SPACING * Math.sqrt(index) * Math.sin(index * GOLDEN_ANGLE),
    })),
  );
  type Node = (typeof nodes)[number];
  const clusterOf = new Map(data.nodes.map((node) => [node.id, node.cluster]));
  const links = data.links.filter(({ source, target }) => clusterOf.get(source) === clusterOf.get(target));
  const simulation = forceSimulation(nodes)
    .force(
      "link",
      forceLink<Node, (typeof links)[number]>(links)
        .id((node) => node.id)
        .distance(2 * SPACING),
    )
    .force("collide", forceCollide(1.15 * SPACING).iterations(2))
    .force("x", forceX<Node>((node) => node.disc.x).strength(0.04))
    .force("y", forceY<Node>((node) => node.disc.y).strength(0.04))
    .alphaDecay(0.06)
    .stop();
  const report = () => {
    const top = (id: string) => Math.max(...nodes.filter((node) => node.disc.id === id).map((node) => node.y));
    const clusters = discs.map(({ id, x }) => ({ id, x: x * stretch, y: top(id) + 1.2 * SPACING }));
    postMessage({ nodes: nodes.map(({ id, x, y }) => ({ id, x: x * stretch, y })), clusters } satisfies Layout);
  };
  report();
  simulation.tick(TICKS);
  report();
});
