import { FolderSearch } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, client } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { useTask } from "@/api/useTask";
import { MemoryLine } from "@/memory/MemoryLine";
import { ScopePicker } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Form } from "@/ui/Form";
import { memories, number } from "@/ui/format";
import { TaskState } from "@/ui/TaskState";

/** `IngestReport` in memory/services/ingest.py. A task's result has no schema. */
type Report = {
  dry_run: boolean;
  added: number;
  already_known: number;
  secrets_removed?: number;
  skipped: Record<string, number>;
  problems: string[];
  preview: { content: string; type: string; scope: string }[];
};

export function Learn() {
  const [, navigate] = useLocation();
  const sources = api.useQuery("get", "/api/v1/sources", undefined, NOT_LIVE).data ?? [];
  const [choice, setChoice] = useState({ path: "", scope: "" });
  const task = useTask((run: { path: string; dry_run: boolean }) => {
    // At `/`, the first stored memory would replace this page with the list, with a step still to go.
    navigate("/start", { replace: true });
    return client.POST("/api/v1/ingest", { body: { scope: choice.scope, ...run } });
  });
  const choose = (changes: Partial<typeof choice>) => {
    setChoice({ ...choice, ...changes });
    if (!task.isPending) task.reset();
  };
  const run = (dry_run: boolean, path = choice.path) => task.mutate({ path: path.trim(), dry_run });
  const report = task.data as Report | undefined;
  return (
    <>
      <Form className="flex flex-wrap items-center gap-2" onSubmit={() => run(true)}>
        <input
          aria-label="Path of a folder or file"
          placeholder="~/code/my-project"
          required
          spellCheck={false}
          disabled={task.isPending}
          value={choice.path}
          onChange={(event) => choose({ path: event.target.value })}
          className="control flex-1 basis-64 font-mono text-xs"
        />
        <ScopePicker canCreate none="Detect the scope" value={choice.scope} onChange={(scope) => choose({ scope })} />
        <Button type="submit" busy={task.isPending}>
          Preview
        </Button>
      </Form>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {sources.map(({ path, title }) => (
          <Button
            key={path}
            icon={FolderSearch}
            title={path}
            disabled={task.isPending}
            onClick={() => {
              choose({ path });
              run(true, path);
            }}
          >
            {title}
          </Button>
        ))}
      </div>
      <TaskState label="Reading" task={task} />
      {report?.problems.length ? <Callout tone="warn">{report.problems.slice(0, 3).join(" ")}</Callout> : null}
      {report && !report.dry_run && <Callout tone="good">Learned {memories(report.added)}.</Callout>}
      {report?.dry_run && <Preview report={report} onAccept={() => run(false)} />}
    </>
  );
}

function Preview({ report, onAccept }: { report: Report; onAccept: () => void }) {
  const skipped = Object.values(report.skipped).reduce((sum, each) => sum + each, 0);
  return (
    <div className="overflow-hidden rounded-lg border">
      <ul aria-label="Preview" tabIndex={0} className="max-h-64 divide-y overflow-y-auto border-b empty:hidden">
        {report.preview.map((memory, index) => (
          <li key={index} title={memory.content} className="flex h-9 items-center gap-2.5 px-3">
            <MemoryLine memory={memory} />
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap items-center justify-between gap-2 bg-sunken px-3 py-2 text-muted">
        {number(report.added)} new · {number(report.already_known)} already known · {number(skipped)} skipped
        {report.secrets_removed ? ` · secrets removed: ${number(report.secrets_removed)}` : ""}
        <Button look="primary" disabled={!report.added} onClick={onAccept}>
          Learn {memories(report.added)}
        </Button>
      </div>
    </div>
  );
}
