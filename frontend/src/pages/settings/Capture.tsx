import { act } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { Row, Rows, Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Switch } from "@/ui/Switch";

export function Capture() {
  const query = api.useQuery("get", "/api/v1/connections");
  return (
    <Section
      title="Capture"
      text="Lets Helix learn from your prompts as you send them, after redaction. It is off until you turn it on."
    >
      <Loaded query={query}>
        {(agents) => (
          <Rows empty="No connected agent has hooks. Connect one under Agents.">
            {agents
              .filter((agent) => agent.hooks)
              .map((agent) => (
                <Row key={agent.name} title={agent.title}>
                  <Switch
                    label={`Learn from prompts to ${agent.title}`}
                    isOn={agent.capture}
                    onChange={(capture) => setCapture(agent, capture)}
                  />
                </Row>
              ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function setCapture({ name, transport }: Schemas["FoundAgent"], capture: boolean) {
  return act(() =>
    client.POST("/api/v1/connections/connect", { body: { agent: name, http: transport === "http", capture } }),
  );
}
