import { Bot, Unlink, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { act, announce } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { IconButton } from "@/ui/Button";
import { words } from "@/ui/format";
import { Time } from "@/ui/Time";
import { WordDiff } from "@/ui/WordDiff";

type Detail = Schemas["MemoryDetail"];

const OUTGOING: Record<string, string> = { supersedes: "Replaced" };
const INCOMING: Record<string, string> = {
  supersedes: "Replaced by",
  depends_on: "Needed by",
  about: "Subject of",
  contradicts: "Contradicted by",
  related_to: "Related to",
};

/** Why Helix believes this. */
export function Evidence({ memory, onOpen }: { memory: Detail; onOpen: (id: string) => void }) {
  return (
    <>
      <Part title="Where it came from">
        {memory.provenance.map((origin, index) => (
          <li key={index} className="flex gap-2.5">
            {origin.by_user ? <UserRound className="mt-0.5 text-muted" /> : <Bot className="mt-0.5 text-muted" />}
            <div className="wrap-anywhere min-w-0 flex-1">
              {origin.source}
              <p className="text-muted text-xs">
                {origin.by_user ? "Stated by you" : "Inferred"} · stored by {origin.agent} · {origin.extractor}
              </p>
            </div>
            <Time at={origin.said_at} className="text-muted text-xs leading-5" />
          </li>
        ))}
      </Part>
      <Part title="Links">
        {memory.links.map((link, index) => (
          <li key={index} className="flex items-start gap-2">
            <button
              type="button"
              onClick={() => onOpen(link.id)}
              className="min-w-0 flex-1 rounded text-left hover:text-accent"
            >
              <span className="block text-muted text-xs">
                {link.is_outgoing
                  ? (OUTGOING[link.relation] ?? words(link.relation))
                  : (INCOMING[link.relation] ?? `${words(link.relation)}, from`)}
                {link.status !== "active" && ` · ${link.status}`}
              </span>
              <span className="wrap-anywhere line-clamp-3">{link.content}</span>
            </button>
            <IconButton label="Remove the link" icon={Unlink} onClick={() => unlink(memory.id, link)} />
          </li>
        ))}
      </Part>
      <Part title="Revisions">
        {memory.revisions.map((revision, index) => {
          const earlier = memory.revisions[index + 1];
          return (
            <li key={index}>
              <p className="flex items-baseline gap-2">
                <span className="font-mono text-muted text-xs">v{revision.version}</span>
                <span className="flex-1">
                  {words(revision.action)} <span className="text-muted">by {revision.actor}</span>
                  {earlier && earlier.status !== revision.status && (
                    <span className="text-muted"> · now {revision.status}</span>
                  )}
                </span>
                <Time at={revision.at} className="text-muted text-xs" />
              </p>
              {earlier && earlier.content !== revision.content && (
                <div className="mt-1.5 rounded-md border bg-sunken p-2">
                  <WordDiff before={earlier.content} after={revision.content} />
                </div>
              )}
            </li>
          );
        })}
      </Part>
    </>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode[] }) {
  if (!children.length) return null;
  return (
    <section aria-label={title}>
      <h2 className="mb-3 font-medium text-muted text-xs">{title}</h2>
      <ul className="space-y-3">{children}</ul>
    </section>
  );
}

function unlink(id: string, link: Schemas["LinkOut"]) {
  const [from_id, to_id] = link.is_outgoing ? [id, link.id] : [link.id, id];
  const reply = client.POST("/api/v1/memories/unrelate", { body: { from_id, to_id, relation: link.relation } });
  return act(async () => announce("Removed the link", await body(reply)));
}
