import { act } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { useTeam } from "@/api/status";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { Switch } from "@/ui/Switch";

type Setting = Schemas["CaptureSetting"];

export function Capture({ title = "Capture" }: { title?: string }) {
  const query = api.useQuery("get", "/api/v1/capture");
  return (
    <Section title={title} text={`${useWhatIsKept()} It is off until you turn it on.`}>
      <Loaded query={query}>
        {(settings) => (
          <Rows empty="No connected agent has hooks. Claude Code, Codex, Gemini CLI and Cursor can.">
            {settings.map((setting) => (
              <Row key={setting.agent + setting.project} title={setting.title} detail={describe(setting, settings)}>
                {setting.capture === "prompts" && (
                  <Button onClick={() => setCapture(setting, true)}>Add hand-offs and lessons</Button>
                )}
                <Switch
                  label={`Learn from work with ${setting.title}${setting.project && ` in ${setting.project}`}`}
                  isOn={setting.capture !== "off"}
                  onChange={(capture) => setCapture(setting, capture)}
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
    "the fix. Its log of what it said also keeps the start of each prompt or command that it answered. Secrets are " +
    "removed first, and you can see, forget and purge all of it."
  );
}

/** An agent runs the user's hooks in a project too, so a project's own switch cannot turn those off. */
function describe({ agent, project, capture }: Setting, all: Setting[]): string {
  const isOnEverywhere = all.some((other) => other.agent === agent && !other.project && other.capture !== "off");
  return [
    project ? `In ${project}` : "In every project",
    capture === "prompts" && "Learns from prompts only",
    capture === "off" && isOnEverywhere && "Still captured, since it is on in every project",
  ]
    .filter(Boolean)
    .join(" · ");
}

function setCapture({ agent, project, is_http: http }: Setting, capture: boolean) {
  return act(() => client.POST("/api/v1/connections/connect", { body: { agent, project, http, capture } }));
}
