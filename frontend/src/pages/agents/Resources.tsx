import { useState } from "react";
import { api, client } from "@/api/client";
import { ScopePicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { Loaded } from "@/ui/Loaded";
import { Picker } from "@/ui/Picker";
import { useDialog } from "@/ui/useDialog";
import { scopeToTry } from "./rights";
import { useWay } from "./useWay";

const ROUTES = {
  "strand/manifest": "/api/v1/memory/manifest",
  graph: "/api/v1/memory/graph",
  tools: "/api/v1/memory/tools",
  sessions: "/api/v1/memory/sessions",
  models: "/api/v1/memory/models",
  "routing-guide": "/api/v1/memory/routing-guide",
  "context-budgets": "/api/v1/memory/context-budgets",
  "my-memory": "/api/v1/memory/categories",
  "my-defaults": "/api/v1/memory/defaults",
  "my-plans": "/api/v1/memory/plans",
} as const;

type Name = keyof typeof ROUTES;

export function Resources() {
  const [name, setName] = useState<Name>("strand/manifest");
  const { way, picker } = useWay("Reader", "Yourself");
  const [chosenScope, setScope] = useState("");
  const { dialog, show, close } = useDialog();
  const agent = way?.agent.name ?? "";
  const scope = chosenScope || (way && scopeToTry(way)) || "global";
  const query = api.useQuery("get", ROUTES[name], { params: { query: { agent, scope, token_id: way?.token?.id } } });
  const clearing = (learned: "my-defaults" | "my-plans") => (
    <Confirm
      title={`Clear ${learned} for ${agent || "every agent"}?`}
      text="Helix learns them again from later calls. Memories are not touched."
      action="Clear"
      run={() => client.DELETE(ROUTES[learned], { params: { query: { agent } } })}
      onClose={close}
    />
  );
  return (
    <Section title="Resources" text="Read-only JSON, as an agent would get it.">
      <div className="flex flex-wrap gap-2">
        <Picker
          label="Resource"
          choices={Object.keys(ROUTES).map((value) => ({ value, label: `helix://${value}` }))}
          chosen={[name]}
          onChoose={(value) => setName(value as Name)}
        />
        {picker}
        <ScopePicker value={scope} onChange={setScope} />
        {(name === "my-defaults" || name === "my-plans") && (
          <Button onClick={() => show(clearing(name))}>Clear for {agent || "every agent"}</Button>
        )}
      </div>
      <Loaded<unknown> query={query}>
        {(resource) => (
          <pre tabIndex={0} className="code-block max-h-112 overflow-y-auto">
            {JSON.stringify(resource, null, 2)}
          </pre>
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}
