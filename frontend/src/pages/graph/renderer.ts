import type Graph from "graphology";
import Sigma from "sigma";
import type { Drawn } from "./drawing";
import { FONT, LABEL_PX, placeLabels, type Side } from "./labels";

export type Renderer = Sigma<Drawn>;

const MANY_EDGES = 500;
const SETTLE_MS = 150;

/** WebGL needs plain colours, so the theme's tokens are resolved through an element. */
function token(container: HTMLElement, name: string): string {
  container.style.color = `var(--color-${name})`;
  return getComputedStyle(container).color;
}

/** A highlighted node and its neighbours stand out, and the rest fade. */
export function createRenderer(graph: Graph<Drawn>, container: HTMLElement): Renderer {
  const [ink, soft, line, surface, accent] = ["ink", "soft", "edge", "surface", "accent"].map((name) =>
    token(container, name),
  ) as [string, string, string, string, string];
  let labelled = new Map<string, Side>();
  const renderer = new Sigma(graph, container, {
    settings: {
      stagePadding: 48,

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
        labelFont: FONT,
        labelColor: (node) => (node.kind === "memory" ? soft : ink),
        labelSize: (node) => (node.kind === "cluster" ? 15 : LABEL_PX),
        labelPosition: (node) => (node.kind === "cluster" ? "above" : (labelled.get(node.id) ?? "right")),
        labelDepth: "topNodes",
        labelBackgroundColor: surface,
        labelBackgroundPadding: 2,
        labelVisibility: (node, state, all) => {
          if (node.kind === "cluster" || state.isHovered) return "visible";
          if (all.hasHighlighted) return state.isHighlighted ? "visible" : "hidden";
          return labelled.has(node.id) ? "visible" : "hidden";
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
  let timer: number | undefined;
  const relabel = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      labelled = placeLabels(renderer);
      renderer.refresh();
    }, SETTLE_MS);
  };
  renderer.getCamera().on("updated", relabel);
  renderer.on("resize", relabel);
  graph.on("cleared", relabel);
  renderer.on("kill", () => {
    clearTimeout(timer);
    graph.off("cleared", relabel);
  });
  relabel();
  return renderer;
}
