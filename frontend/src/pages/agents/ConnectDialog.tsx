import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Callout, Failure } from "@/ui/Callout";
import { Copyable } from "@/ui/Copyable";
import { Dialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";
import { Checkbox } from "@/ui/Switch";
import { useWhatIsKept } from "../settings/Capture";
import { DefaultScope } from "./DefaultScope";

export function ConnectDialog({ agent, onClose }: { agent: Schemas["FoundAgent"]; onClose: () => void }) {
  const [choices, setChoices] = useState({
    name: "",
    project: "",
    http: agent.transport === "http",
    scope: agent.scope,
    hooks: agent.hooks || !agent.connected,
    capture: agent.captures_work,
  });
  const whatIsKept = useWhatIsKept();
  const submit = useSubmit((action: "preview" | "connect" | "disconnect") => {
    // An untouched box leaves a capture of prompts alone as it is.
    const isChosen = choices.capture || agent.captures_work;
    const capture = agent.supports_hooks && choices.hooks && isChosen ? choices.capture : null;
    // A project that is already connected keeps its own token's scope, unless another is chosen.
    const keepsScope = agent.projects.includes(choices.project) && choices.scope === agent.scope;
    const scope = choices.http && !keepsScope ? choices.scope : null;
    const request = { body: { ...choices, capture, scope, agent: agent.name, dry_run: action === "preview" } };
    return body(
      client.POST(action === "disconnect" ? "/api/v1/connections/disconnect" : "/api/v1/connections/connect", request),
    );
  });
  const choose = (changes: Partial<typeof choices>) => {
    setChoices({ ...choices, ...changes });
    submit.reset();
  };
  return (
    <Dialog title={`Connect ${agent.title}`} onClose={onClose}>
      <Field
        label="Name in the agent"
        placeholder={agent.server}
        hint="Each Helix home needs its own, so that an agent can have both a personal memory and a team's."
        value={choices.name}
        onChange={(name) => choose({ name })}
      />
      {agent.supports_project && (
        <Field
          label="Only in this project"
          placeholder="The full path of its folder. Empty: everywhere"
          value={choices.project}
          onChange={(project) => choose({ project })}
        />
      )}
      <div className="space-y-2">
        <Checkbox
          label="Connect over HTTP with a token, not stdio"
          disabled={!agent.supports_http}
          isOn={choices.http}
          onChange={(http) => choose({ http })}
        />
        {choices.http && (
          <div className="pb-1 pl-5.5">
            <DefaultScope value={choices.scope} onChange={(scope) => choose({ scope })} />
          </div>
        )}
        {agent.supports_hooks && (
          <>
            <Checkbox
              label="Load context by itself, through hooks"
              isOn={choices.hooks}
              onChange={(hooks) => choose({ hooks })}
            />
            <Checkbox
              label="Learn from my prompts and the agent's work"
              disabled={!choices.hooks}
              isOn={choices.capture}
              onChange={(capture) => choose({ capture })}
            />
            <p className="pl-5.5 text-muted text-xs">{whatIsKept}</p>
          </>
        )}
      </div>
      {submit.data && <Outcome outcome={submit.data} />}
      <Failure error={submit.error} />
      <div className="flex flex-wrap justify-end gap-2">
        {agent.projects.includes(choices.project) && (
          <Button onClick={() => submit.mutate("disconnect")}>Disconnect</Button>
        )}
        <Button onClick={() => submit.mutate("preview")}>Preview</Button>
        <Button look="primary" busy={submit.isPending} onClick={() => submit.mutate("connect")}>
          Connect
        </Button>
      </div>
    </Dialog>
  );
}

/** The form is tall, so what it did would be out of sight. */
function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "start" });
}

function Outcome({ outcome: { files = [], notes = [], entry, dry_run } }: { outcome: Schemas["Outcome"] }) {
  const changes = files.map(
    ({ path, changed }) => `${changed ? (dry_run ? "Would change" : "Changed") : "No change to"} \`${path}\`.`,
  );
  return (
    <div ref={reveal} className="space-y-4">
      <Callout tone={dry_run ? "neutral" : "good"}>
        {[...changes, ...notes].map((line) => (
          <p key={line}>
            <Sentence text={line} />
          </p>
        ))}
      </Callout>
      {entry && <Copyable text={entry} label="Copy the entry" />}
    </div>
  );
}
