import { Link } from "wouter";
import { api, type Schemas } from "@/api/client";
import { listPath, memoryPath } from "@/memory/paths";
import { Badge, type Tone } from "@/ui/Badge";
import { Button, buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Disclosure } from "@/ui/Disclosure";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { follow, stopFollowing } from "./following";

type Props = { folder: Schemas["DocumentFolder"]; file: Schemas["DocumentFile"] };

const STATES: Record<Props["file"]["state"], { title: string; tone: Tone; text: string }> = {
  current: { title: "Current", tone: "good", text: "" },
  changed: { title: "Changed", tone: "warn", text: "It has changed since it was read, and is being read again." },
  missing: { title: "Missing", tone: "warn", text: "The file is no longer there." },
  unreadable: { title: "Unreadable", tone: "bad", text: "Its passages stay as last read." },
  stopped: { title: "Not followed", tone: "neutral", text: "You stopped following it, so its passages are archived." },
  "other-branch": { title: "On another branch", tone: "neutral", text: "Agents get it only on a branch that has it." },
  elsewhere: {
    title: "Not on this machine",
    tone: "neutral",
    text: "It came from another machine or an archive, so nothing here keeps it current.",
  },
};
const ROLES: Record<Schemas["Role"], string> = {
  rules: "Rules",
  skill: "Skill",
  decision: "Decision record",
  manifest: "Manifest",
  guide: "Guide",
  document: "Document",
};

export function File({ folder, file }: Props) {
  const { title, tone } = STATES[file.state];
  const text = explanation(file);
  const summary = (
    <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">
      <span className="wrap-anywhere flex-1 basis-60 font-mono text-xs">{file.path}</span>
      {(file.passages > 0 || file.state === "current") && (
        <span className="text-muted text-xs">{`${ROLES[file.role]} · ${count(file.passages, "passage")}`}</span>
      )}
      <Badge tone={tone}>{title}</Badge>
    </span>
  );
  return (
    <Disclosure summary={summary}>
      {text && <Callout tone={tone === "good" ? "neutral" : tone}>{text}</Callout>}
      {file.loaded_by.length > 0 && file.passages > 0 && (
        <p className="text-muted text-xs">
          Helix does not repeat it to the agents that load it themselves: {file.loaded_by.join(", ")}.
        </p>
      )}
      {file.passages > 0 && <Passages folder={folder} file={file} />}
      <div className="flex flex-wrap gap-2">
        {file.passages > 0 && (
          <Link
            href={listPath({ kind: "reference", scope: folder.scope, path: file.path })}
            className={`${buttonClass()} px-2.5`}
          >
            Open in Memories
          </Link>
        )}
        {file.state === "stopped" ? (
          <Button onClick={() => follow(folder, file.path)}>Follow again</Button>
        ) : (
          folder.root && <Button onClick={() => stopFollowing(folder, file.path)}>Stop following</Button>
        )}
      </div>
    </Disclosure>
  );
}

function explanation({ state, passages, reason }: Props["file"]): string {
  if (state === "unreadable") return `${reason} ${STATES[state].text}`;
  if (state !== "current" || passages) return STATES[state].text;
  return reason ? `Skipped as ${reason}.` : "It says nothing, or its passages are superseded, forgotten or purged.";
}

function Passages({ folder: { scope, root }, file: { path } }: Props) {
  const query = api.useQuery("get", "/api/v1/documents/passages", { params: { query: { scope, root, path } } });
  return (
    <Loaded query={query}>
      {(passages) => (
        <ol aria-label="Passages" className="max-h-96 divide-y overflow-y-auto rounded-lg border">
          {passages.map(({ id, content }) => (
            <li key={id}>
              <Link href={memoryPath(id)} className="block px-3 py-2 text-soft hover:bg-hover/60">
                <span className="prose-text line-clamp-3">{content}</span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Loaded>
  );
}
