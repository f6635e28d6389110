import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { Copyable } from "@/ui/Copyable";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";
import { DefaultScope } from "./DefaultScope";
import { LimitsFields } from "./LimitsFields";

export function TokenDialog({ onClose }: { onClose: () => void }) {
  const [wanted, setWanted] = useState<Schemas["TokenIn"]>({ name: "", label: "", default_scope: "" });
  const change = (changes: Partial<typeof wanted>) => setWanted({ ...wanted, ...changes });
  const submit = useSubmit(() => body(client.POST("/api/v1/agents/tokens", { body: wanted })));
  if (submit.data) {
    return (
      <Dialog title={`Token for ${wanted.name}`} onClose={onClose}>
        <p className="text-soft">
          <Sentence
            text={`Copy it now: it is shown only once. Send it as a bearer token to \`${location.origin}/mcp\`.`}
          />
        </p>
        <Copyable text={submit.data.token} label="Copy the token" />
        <p className="text-soft">
          <Sentence text={`A call that names no scope goes to \`${submit.data.scope}\`. An MCP client's entry:`} />
        </p>
        <Copyable text={entryFor(submit.data.token)} label="Copy the entry" />
      </Dialog>
    );
  }
  return (
    <FormDialog title="New token" action="Create" submit={submit} onClose={onClose}>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label="Agent"
          required
          placeholder="my-script"
          value={wanted.name}
          onChange={(name) => change({ name })}
        />
        <Field label="Label" placeholder="Optional" value={wanted.label} onChange={(label) => change({ label })} />
      </div>
      <DefaultScope value={wanted.default_scope ?? ""} onChange={(default_scope) => change({ default_scope })} />
      <LimitsFields limits={wanted} onChange={change} />
    </FormDialog>
  );
}

function entryFor(token: string): string {
  const helix = { type: "http", url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${token}` } };
  return JSON.stringify({ mcpServers: { helix } }, null, 2);
}
