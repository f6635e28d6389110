import { useState } from "react";
import { act } from "@/api/actions";
import { api, client } from "@/api/client";
import { ScopePicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Picker } from "@/ui/Picker";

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
  const [agent, setAgent] = useState("");
  const [scope, setScope] = useState("global");
  const agents =
    api.useQuery("get", "/api/v1/agents").data?.map((each) => ({ value: each.name, label: `As ${each.name}` })) ?? [];
  const query = api.useQuery("get", ROUTES[name], { params: { query: { agent, scope } } });
  return (
    <Section title="Resources" text="Read-only JSON, as an agent would get it.">
      <div className="flex flex-wrap gap-2">
        <Picker
          label="Resource"
          choices={Object.keys(ROUTES).map((value) => ({ value, label: `helix://${value}` }))}
          chosen={[name]}
          onChoose={(value) => setName(value as Name)}
        />
        <Picker
          label="Reader"
          choices={[{ value: "", label: "As yourself" }, ...agents]}
          chosen={[agent]}
          onChoose={setAgent}
        />
        <ScopePicker value={scope} onChange={setScope} />
        {(name === "my-defaults" || name === "my-plans") && (
          <Button onClick={() => act(() => client.DELETE(ROUTES[name], { params: { query: { agent } } }))}>
            Clear for {agent || "every agent"}
          </Button>
        )}
      </div>
      <Loaded<unknown> query={query}>
        {(resource) => (
          <pre tabIndex={0} className="code-block max-h-112 overflow-y-auto">
            {JSON.stringify(resource, null, 2)}
          </pre>
        )}
      </Loaded>
    </Section>
  );
}
