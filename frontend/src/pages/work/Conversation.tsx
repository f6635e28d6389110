import { Bot, Flag, GitBranch, Lightbulb } from "lucide-react";
import { Link } from "wouter";
import { act, announce, offerUndo } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Card } from "@/ui/Card";
import { moment, words } from "@/ui/format";
import { Time } from "@/ui/Time";

type Entry = Schemas["WorkOut"];

export function Conversation({ entries }: { entries: [Entry, ...Entry[]] }) {
  const [{ agent, scope, branch, checkout, said_at }] = entries;
  return (
    <Card className="overflow-hidden">
      <div className="flex items-center gap-2.5 border-b bg-sunken px-4 py-2">
        <Bot className="text-muted" />
        <h3 className="wrap-anywhere flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5">
          <span className="font-medium">{agent}</span>
          <span title={checkout} className="text-soft">
            {scopeLabel(scope)}
          </span>
          {branch && (
            <span className="flex items-center gap-1 font-mono text-muted text-xs">
              <GitBranch className="size-3" />
              {branch}
            </span>
          )}
        </h3>
        <Time at={said_at} className="text-muted text-xs" />
      </div>
      <ul className="divide-y">
        {entries.map((entry) => (
          <Item key={entry.id} entry={entry} />
        ))}
      </ul>
    </Card>
  );
}

function Item({ entry }: { entry: Entry }) {
  const Icon = entry.kind === "lesson" ? Lightbulb : Flag;
  const selected = { body: { ids: [entry.id] } };
  const restore = () => client.POST("/api/v1/memories/restore", selected);
  const drop = async () => {
    await client.POST("/api/v1/memories/forget", selected);
    offerUndo(`Dropped the ${entry.kind}`, restore);
  };
  const keep = async () => {
    const params = { path: { entry_id: entry.id } };
    announce("Kept as a lasting memory", await body(client.POST("/api/v1/work/{entry_id}/keep", { params })));
  };
  return (
    <li className="space-y-1 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Icon className={entry.kind === "lesson" ? "text-warn" : "text-accent"} />
        <Link href={memoryPath(entry.id)} className="font-medium hover:text-accent">
          {words(entry.kind)}
        </Link>
        {entry.status !== "active" && <Badge>{entry.status === "archived" ? "Stopped working" : "Dropped"}</Badge>}
        <span className="text-muted text-xs max-sm:hidden">Expires {moment(entry.expires_at)}</span>
        <div className="ml-auto flex gap-1.5">
          {entry.status === "active" ? (
            <>
              <Button look="quiet" onClick={() => act(drop)}>
                Drop
              </Button>
              <Button onClick={() => act(keep)}>Keep</Button>
            </>
          ) : (
            <Button onClick={() => act(restore)}>Restore</Button>
          )}
        </div>
      </div>
      <p className="prose-text text-soft sm:pl-6.5">{entry.content}</p>
    </li>
  );
}
