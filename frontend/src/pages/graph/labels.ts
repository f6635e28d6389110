/** Chooses the labels that fit. Sigma's own choice is by grid cell, and lets long labels run into each other. */
import type { Renderer } from "./renderer";

export type Side = "right" | "left";
type Box = { left: number; right: number; y: number };

export const FONT = "Inter Variable, sans-serif";
export const LABEL_PX = 11;
const LINE_PX = 15;
const MOST_LABELS = 80;
const CROWD = 130;
// Shared names come first, and may cover a memory's dot. A memory's label covers nothing.
const ORDER = { cluster: 0, entity: 1, memory: 2 };

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export function placeLabels(renderer: Renderer): Map<string, Side> {
  const graph = renderer.getGraph();
  const { width, height } = renderer.getDimensions();
  const inView = graph
    .mapNodes((_, node) => ({ ...node, ...renderer.graphToViewport(node), radius: renderer.scaleSize(node.size) }))
    .filter(({ x, y }) => x > 0 && x < width && y > 0 && y < height)
    .sort((one, other) => ORDER[one.kind] - ORDER[other.kind] || graph.degree(other.id) - graph.degree(one.id));
  const dots = inView.map(({ x, y, radius, kind }) => ({ left: x - radius, right: x + radius, y, kind }));
  const names = dots.filter(({ kind }) => kind === "entity");
  const taken: Box[] = [];
  const sides = new Map<string, Side>();
  ruler.font = `${LABEL_PX}px ${FONT}`;
  // In a crowd only names are labelled. Zooming in brings the rest.
  const wanted = inView.length > CROWD ? inView.filter(({ kind }) => kind !== "memory") : inView;
  for (const { id, kind, label, x, y, radius } of wanted) {
    const length = ruler.measureText(label).width + LABEL_PX;
    if (kind === "cluster") {
      taken.push({ left: x - length, right: x + length, y: y - LINE_PX });
      continue;
    }
    const boxes: [Side, Box][] = [
      ["right", { left: x + radius + 1, right: x + radius + length, y }],
      ["left", { left: x - radius - length, right: x - radius - 1, y }],
    ];
    const isFree = (box: Box) =>
      box.left > 0 &&
      box.right < width &&
      ![taken, kind === "entity" ? names : dots].some((others) => hits(box, others));
    const [side, box] = boxes.find(([, each]) => isFree(each)) ?? [];
    if (!side || !box) continue;
    taken.push(box);
    if (sides.set(id, side).size === MOST_LABELS) break;
  }
  return sides;
}

function hits(box: Box, others: Box[]): boolean {
  return others.some(
    (other) => Math.abs(other.y - box.y) < LINE_PX && other.left < box.right && box.left < other.right,
  );
}
