import { act } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Switch } from "@/ui/Switch";

export function Capture({ title = "Capture" }: { title?: string }) {
  const query = api.useQuery("get", "/api/v1/connections");
  return (
    <Section title={title} text={`${useWhatIsKept()} It is off until you turn it on.`}>
      <Loaded query={query}>
        {(agents) => (
          <Rows empty="No connected agent has hooks. Claude Code, Codex, Gemini CLI and Cursor can.">
            {agents
              .filter((agent) => agent.hooks)
              .map((agent) => (
                <Row key={agent.name} title={agent.title} detail={isNarrow(agent) && "Learns from prompts only"}>
                  {isNarrow(agent) && (
                    <Button onClick={() => setCapture(agent, true)}>Add hand-offs and lessons</Button>
                  )}
                  <Switch
                    label={`Learn from work with ${agent.title}`}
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

export function useWhatIsKept(): string {
  return (
    `With capture on, ${useTeam() ? "the whole team can read" : "Helix keeps"} the lasting facts and corrections in ` +
    "your prompts, and fixes that worked twice. On this machine only, Helix keeps a hand-off for each conversation " +
    "(the task, files edited, open to-dos and the agent's last words), and commands that failed, with one error and " +
    "the fix. Secrets are removed first, and you can see, forget and purge all of it."
  );
}

function isNarrow(agent: Schemas["FoundAgent"]): boolean {
  return agent.capture && !agent.captures_work;
}

function setCapture({ name, transport }: Schemas["FoundAgent"], capture: boolean) {
  return act(() =>
    client.POST("/api/v1/connections/connect", { body: { agent: name, http: transport === "http", capture } }),
  );
}
