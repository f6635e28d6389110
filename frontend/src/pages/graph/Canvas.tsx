import Graph from "graphology";
import { Maximize, MonitorOff, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useTheme } from "@/shell/theme";
import { IconButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { type ClusterBy, type Drawn, draw, layoutRequest } from "./drawing";
import type { Layout } from "./layout.worker";
import { createRenderer, type Renderer } from "./renderer";
import type { GraphData } from "./useGraph";

const HAS_WEBGL = document.createElement("canvas").getContext("webgl2") !== null;

type Props = {
  data: GraphData;
  clusterBy: ClusterBy;
  selected: string;
  onSelect: (id: string) => void;
  onExpand: (id: string) => void;
};

export function Canvas({ data, clusterBy, selected, onSelect, onExpand }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [graph] = useState(() => new Graph<Drawn>({ multi: true }));
  const [renderer, setRenderer] = useState<Renderer>();
  const [layout, setLayout] = useState<Layout>();
  const { isDark } = useTheme();
  const select = useEffectEvent(onSelect);
  const expand = useEffectEvent(onExpand);

  useEffect(() => {
    const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = (message: MessageEvent<Layout>) => {
      draw(graph, data, message.data);
      setLayout(message.data);
    };
    worker.postMessage(layoutRequest(data, clusterBy, graph, innerWidth / innerHeight));
    return () => worker.terminate();
  }, [graph, data, clusterBy]);

  // A renderer reads the theme's colours only when it is made.
  useEffect(() => {
    if (!container.current) return;
    const made = createRenderer(graph, container.current);
    made.on("clickNode", ({ node }) => select(node));
    made.on("clickStage", () => select(""));
    made.on("doubleClickNode", ({ node, preventSigmaDefault }) => {
      preventSigmaDefault();
      if (graph.getNodeAttribute(node, "kind") !== "cluster") expand(node);
    });
    setRenderer(made);
    return () => made.kill();
  }, [graph, isDark]);

  useEffect(() => {
    if (renderer && layout) highlight(renderer, selected);
  }, [renderer, layout, selected]);

  if (!HAS_WEBGL)
    return (
      <Empty
        icon={MonitorOff}
        title="Drawing the graph needs WebGL"
        text="This browser has it turned off. Search above to walk the graph as a list."
      />
    );
  return (
    <>
      <div
        ref={container}
        role="img"
        aria-label="The graph. Search to walk it by keyboard."
        aria-busy={!layout}
        className="absolute inset-0"
      />
      <div className="absolute bottom-3 left-3 flex rounded-lg border bg-raised p-0.5 shadow-xs">
        <IconButton label="Zoom in" icon={ZoomIn} onClick={() => renderer?.getCamera().zoomIn()} />
        <IconButton label="Zoom out" icon={ZoomOut} onClick={() => renderer?.getCamera().zoomOut()} />
        <IconButton label="Fit" icon={Maximize} onClick={() => renderer?.getCamera().reset()} />
      </div>
    </>
  );
}

function highlight(renderer: Renderer, selected: string): void {
  const graph = renderer.getGraph();
  renderer
    .setNodesState(graph.nodes(), { isHighlighted: false })
    .setEdgesState(graph.edges(), { isHighlighted: false });
  if (!graph.hasNode(selected)) return;
  renderer.setNodesState([selected, ...graph.neighbors(selected)], { isHighlighted: true });
  renderer.setEdgesState(graph.edges(selected), { isHighlighted: true });
  renderer.refresh();
  const camera = renderer.getCamera();
  const { x, y } = renderer.graphToFramedGraph(graph.getNodeAttributes(selected));
  void camera.animate(
    { x, y, ratio: Math.min(camera.getState().ratio, 11 / Math.sqrt(graph.order)) },
    { duration: 300 },
  );
}
