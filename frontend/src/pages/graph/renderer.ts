import type Graph from "graphology";
import Sigma from "sigma";
import type { Drawn } from "./drawing";

const MANY_EDGES = 500;

/** WebGL needs plain colours, so the theme's tokens are resolved through an element. */
function token(container: HTMLElement, name: string): string {
  container.style.color = `var(--color-${name})`;
  return getComputedStyle(container).color;
}

/** A highlighted node and its neighbours stand out, and the rest fade. */
export function createRenderer(graph: Graph<Drawn>, container: HTMLElement) {
  const [ink, soft, line, surface, accent] = ["ink", "soft", "edge", "surface", "accent"].map((name) =>
    token(container, name),
  ) as [string, string, string, string, string];
  return new Sigma(graph, container, {
    settings: {
      stagePadding: 48,
      labelGridCellSize: 110,

      itemSizesReference: "screen",
      minEdgeThickness: 1,
      enableCameraRotation: false,
      allowInvalidContainer: true,
      minCameraRatio: 0.03,
      maxCameraRatio: 3,
    },
    styles: {
      nodes: {
        x: { attribute: "x" },
        y: { attribute: "y" },
        size: { attribute: "size" },
        label: { attribute: "label" },
        color: (node, state, all) => (all.hasHighlighted && !state.isHighlighted ? line : (node.color ?? soft)),
        depth: (node, state) =>
          state.isHovered || state.isHighlighted || node.kind === "cluster" ? "topNodes" : "nodes",
        cursor: "pointer",
        labelFont: "Inter Variable, sans-serif",
        labelColor: (node) => (node.kind === "memory" ? soft : ink),
        labelSize: (node) => (node.kind === "cluster" ? 15 : 11),
        labelPosition: (node) => (node.kind === "cluster" ? "above" : "right"),
        labelDepth: "topNodes",
        labelBackgroundColor: surface,
        labelBackgroundPadding: 2,
        labelVisibility: (node, state, all) => {
          if (node.kind === "cluster" || state.isHovered) return "visible";
          if (all.hasHighlighted) return state.isHighlighted ? "visible" : "hidden";
          return "auto";
        },
      },
      edges: {
        size: 1,
        color: (_, state) => (state.isHighlighted ? accent : soft),
        opacity: (_, state, all) =>
          state.isHighlighted ? 1 : all.hasHighlighted || graph.size > MANY_EDGES ? 0.08 : 0.3,
      },
    },
  });
}

export type Renderer = ReturnType<typeof createRenderer>;
