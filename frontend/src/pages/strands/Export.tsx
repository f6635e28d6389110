import { Download } from "lucide-react";
import { useState } from "react";
import { api, client } from "@/api/client";
import { useTask } from "@/api/useTask";
import { ScopesPicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Card, Section } from "@/ui/Card";
import { download } from "@/ui/download";
import { Form } from "@/ui/Form";
import { bytes, memories } from "@/ui/format";
import { NewPassphrase, useNewPassphrase } from "@/ui/NewPassphrase";
import { Picker, toggled } from "@/ui/Picker";
import { Segments } from "@/ui/Segments";
import { Checkbox } from "@/ui/Switch";
import { TaskState } from "@/ui/TaskState";

const FORMATS = { dna: "Encrypted .dna", markdown: "Markdown", jsonl: "JSON Lines" };

export function Export() {
  const [format, setFormat] = useState<keyof typeof FORMATS>("dna");
  const [scopes, setScopes] = useState<string[]>([]);
  const [recipients, setRecipients] = useState<string[]>([]);
  const [history, setHistory] = useState(false);
  const passphrase = useNewPassphrase();
  const trusted = api.useQuery("get", "/api/v1/keys").data?.trusted ?? [];
  const task = useTask(
    () =>
      client.POST("/api/v1/strands/export", { body: { scopes, recipients, history, passphrase: passphrase.value } }),
    ({ file }) => download(`/api/v1/strands/files/${file}`, "helix.dna"),
  );
  const isStrand = format === "dna";
  const isReady = !isStrand || (passphrase.isRepeated && (passphrase.value !== "" || recipients.length > 0));
  const start = () => {
    if (isStrand) task.mutate();
    else
      download(
        `/api/v1/strands/plain?${new URLSearchParams([["format", format], ...scopes.map((scope) => ["scope", scope])])}`,
        "",
      );
  };
  return (
    <Section
      title="Export"
      text="The memories as one signed file, to keep, to move to another machine, or to share one project with a team."
    >
      <Card>
        <Form className="space-y-4 p-4" onSubmit={() => isReady && start()}>
          <div className="flex flex-wrap gap-2">
            <Segments label="Format" value={format} options={FORMATS} onChange={setFormat} />
            <ScopesPicker value={scopes} onChange={setScopes} />
            {isStrand && trusted.length > 0 && (
              <Picker
                multiple
                label="Recipients"
                choices={trusted.map(({ key, name, fingerprint }) => ({ value: key, label: name || fingerprint }))}
                chosen={recipients}
                onChoose={(key) => setRecipients(toggled(recipients, key))}
              />
            )}
          </div>
          {isStrand ? (
            <>
              <div className="space-y-1">
                <Checkbox label="Include the history" isOn={history} onChange={setHistory} />
                <p className="pl-5.5 text-muted text-xs">
                  The history holds earlier wordings and the text of forgotten memories. Include it for your own
                  machines and backups, and leave it out for someone else.
                </p>
              </div>
              <NewPassphrase state={passphrase} />
            </>
          ) : (
            <Callout tone="warn">This file is not encrypted. Anyone who has it can read it.</Callout>
          )}
          <TaskState label="Exporting" task={task} />
          <div className="flex flex-wrap items-center gap-3">
            <Button type="submit" look="primary" icon={Download} busy={task.isPending} disabled={!isReady}>
              Export
            </Button>
            <p role="status" className="text-muted">
              {!isReady && !passphrase.value && `Give it a passphrase${trusted.length ? " or a recipient" : ""}.`}
              {isReady &&
                isStrand &&
                task.data &&
                `Exported ${memories(task.data.memories)}, ${bytes(task.data.size)}.`}
            </p>
          </div>
        </Form>
      </Card>
    </Section>
  );
}
