import { api, type Schemas } from "@/api/client";
import { Badge } from "@/ui/Badge";
import { Rows, Section } from "@/ui/Card";
import { Disclosure } from "@/ui/Disclosure";
import { Facts } from "@/ui/Facts";
import { Loaded } from "@/ui/Loaded";
import { Sentence, Verbatim } from "@/ui/Sentence";
import { Resources } from "./Resources";

type InputSchema = { properties: Record<string, { type: string; description?: string }>; required?: string[] };

export function Catalog() {
  const query = api.useQuery("get", "/api/v1/memory/tools");
  return (
    <>
      <Section title="Tools" text="What an agent can call over MCP, in the words that it reads.">
        <Loaded query={query}>
          {({ tools }) => (
            <Rows>
              {tools.map((tool) => (
                <Tool key={tool.name} tool={tool} />
              ))}
            </Rows>
          )}
        </Loaded>
      </Section>
      <Resources />
    </>
  );
}

function Tool({ tool }: { tool: Schemas["CatalogTool"] }) {
  const { properties, required = [] } = tool.input_schema as InputSchema;
  const inputs = Object.entries(properties).map(([name, { type, description = "" }]) => [
    name,
    <Sentence key={name} text={`\`${type}\` ${required.includes(name) ? "Required. " : ""}${description}`} />,
  ]);
  const summary = (
    <>
      <span className="w-32 shrink-0 font-mono text-xs">{tool.name}</span>
      <span className="min-w-0 flex-1 truncate text-muted group-open:invisible">{tool.description}</span>
      {tool.writes && <Badge tone="accent">Writes</Badge>}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Verbatim value>
        {" "}
        <p>
          <Sentence text={tool.description} />
        </p>
        <Facts facts={Object.fromEntries(inputs)} />
      </Verbatim>
    </Disclosure>
  );
}
