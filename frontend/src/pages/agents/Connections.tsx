import { Bot, Settings2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { act } from "@/api/actions";
import { api, body, client, type Schemas } from "@/api/client";
import { scopeLabel } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Sentence } from "@/ui/Sentence";
import { useDialog } from "@/ui/useDialog";
import { ConnectDialog } from "./ConnectDialog";

type Found = Schemas["FoundAgent"];

export function ConnectionsTab() {
  return (
    <Section
      title="Agents on this machine"
      text="Connecting changes only Helix's entry in an agent's config, after a backup."
    >
      <Connections />
    </Section>
  );
}

export function Connections() {
  const query = api.useQuery("get", "/api/v1/connections");
  const [showsAll, setShowsAll] = useState(false);
  const { dialog, show, close } = useDialog();
  return (
    <Loaded query={query}>
      {(agents) => {
        const shown = agents.filter((agent) => showsAll || agent.installed || agent.connected);
        return (
          <>
            <Rows empty="Helix found no agent on this machine.">
              {shown.map((agent) => (
                <Row
                  key={agent.name}
                  icon={<Bot />}
                  title={
                    <>
                      {agent.title}
                      {agent.connected && <Badge tone="good">Connected</Badge>}
                    </>
                  }
                  detail={<Sentence text={describe(agent)} />}
                >
                  <IconButton
                    label={`Options for ${agent.title}`}
                    icon={Settings2}
                    onClick={() => show(<ConnectDialog agent={agent} onClose={close} />)}
                  />
                  <Button onClick={() => toggle(agent)}>{agent.connected ? "Disconnect" : "Connect"}</Button>
                </Row>
              ))}
            </Rows>
            {shown.length < agents.length && (
              <button type="button" className="link text-xs" onClick={() => setShowsAll(true)}>
                Show {count(agents.length - shown.length, "agent")} that Helix did not find
              </button>
            )}
            {dialog}
          </>
        );
      }}
    </Loaded>
  );
}

function describe(agent: Found): string {
  const parts = [
    agent.problem || agent.files[0],
    agent.connected && agent.server !== "helix" && `as \`${agent.server}\``,
    agent.transport,
    agent.transport === "http" && `starts in ${scopeLabel(agent.scope || "global")}`,
    agent.hooks && "hooks",
    agent.capture && (agent.captures_work ? "learns from its work" : "learns from prompts"),
    agent.projects.length && `also in ${agent.projects.join(", ")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function toggle({ name, title, connected }: Found) {
  const route = connected ? "/api/v1/connections/disconnect" : "/api/v1/connections/connect";
  return act(async () => {
    const { notes = [] } = await body(client.POST(route, { body: { agent: name } }));
    const description = notes.length ? <Sentence text={notes.join(" ")} /> : undefined;
    toast(`${connected ? "Disconnected" : "Connected"} ${title}`, { description, duration: 10_000 });
  });
}
