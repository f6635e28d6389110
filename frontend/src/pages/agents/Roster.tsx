import { Bot, KeyRound, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { act } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { POLLED } from "@/api/live";
import { scopeLabel } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Time } from "@/ui/Time";
import { useDialog } from "@/ui/useDialog";
import { LimitsDialog } from "./LimitsDialog";
import { reach, rightsOf } from "./rights";

type Agent = Schemas["AgentOut"];

export function Roster() {
  const query = api.useQuery("get", "/api/v1/agents", undefined, POLLED);
  const sessions = api.useQuery("get", "/api/v1/memory/sessions", undefined, POLLED).data?.sessions;
  const { dialog, show, close } = useDialog();
  const isActive = (agent: Agent) => sessions?.some(({ name, status }) => name === agent.name && status === "active");
  const confirmDeletion = (token_id: number) =>
    show(
      <Confirm
        title="Delete this token?"
        text="Whatever uses it loses access at once."
        action="Delete"
        onClose={close}
        run={() => client.DELETE("/api/v1/agents/tokens/{token_id}", { params: { path: { token_id } } })}
      />,
    );
  const confirmRevocation = (agent: Agent) =>
    show(
      <Confirm
        title={`Revoke ${agent.name}?`}
        text={costOfRevoking(agent)}
        action="Revoke"
        onClose={close}
        run={() => setRevoked(agent, true)}
      />,
    );
  return (
    <Loaded query={query}>
      {(agents) => (
        <>
          <Section title="Who has connected" text="An agent reaches the tools and resources, and nothing else.">
            <Rows empty="No agent has connected yet. The Connect tab sets one up.">
              {agents.map((agent) => (
                <Row
                  key={agent.name}
                  icon={<Bot />}
                  title={
                    <>
                      <Link
                        href={`/agents?tab=activity&agent=${encodeURIComponent(agent.name)}`}
                        className="hover:text-accent"
                      >
                        {agent.name}
                      </Link>
                      {agent.revoked && <Badge tone="bad">Revoked</Badge>}
                      {!agent.revoked && isActive(agent) && <Badge tone="good">Active</Badge>}
                    </>
                  }
                  detail={
                    <>
                      {agent.last_used ? (
                        <>
                          Used <Time at={agent.last_used} />
                        </>
                      ) : (
                        "Has not called a tool yet"
                      )}{" "}
                      · {rightsOf(agent)} · {number(agent.budget.tokens)} tokens a recall
                    </>
                  }
                >
                  <Button onClick={() => show(<LimitsDialog agent={agent} onClose={close} />)}>Limits</Button>
                  {agent.revoked ? (
                    <Button onClick={() => act(() => setRevoked(agent, false))}>Let back in</Button>
                  ) : (
                    <Button onClick={() => confirmRevocation(agent)}>Revoke</Button>
                  )}
                </Row>
              ))}
            </Rows>
          </Section>
          <Section title="Tokens" text="For clients that connect over HTTP. Helix stores only their hashes.">
            <Rows empty="No tokens. Agents that use the stdio command need none.">
              {agents.flatMap((agent) =>
                agent.tokens.map((token) => (
                  <Row
                    key={token.id}
                    icon={<KeyRound />}
                    title={[agent.name, token.label].filter(Boolean).join(" · ")}
                    detail={
                      <>
                        Made <Time at={token.created_at} /> · {reach(token.allowed)}
                        {token.default_scope && ` · starts in ${scopeLabel(token.default_scope)}`}
                      </>
                    }
                  >
                    <IconButton
                      label={`Delete token ${token.id}`}
                      icon={Trash2}
                      onClick={() => confirmDeletion(token.id)}
                    />
                  </Row>
                )),
              )}
            </Rows>
          </Section>
          {dialog}
        </>
      )}
    </Loaded>
  );
}

function costOfRevoking({ tokens }: Agent): string {
  const deleted = `This also deletes its ${count(tokens.length, "token")} for good, even if you let it back in.`;
  return `It can no longer read or write, from its next call on. What it saved stays. ${tokens.length ? deleted : "You can let it back in."}`;
}

function setRevoked({ name }: Agent, revoked: boolean) {
  return client.POST("/api/v1/agents/revocation", { body: { name, revoked } });
}
