import { Link } from "wouter";
import type { Schemas } from "@/api/client";
import { Badge, type Tone } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { number, words } from "@/ui/format";
import { MemoryChange, ScopeChange } from "./Change";
import { memoryPath } from "./paths";

const TONES: Record<string, Tone> = {
  added: "good",
  restored: "good",
  edited: "accent",
  superseded: "warn",
  forgotten: "bad",
  removed: "bad",
  purged: "bad",
};

type Props = { diff: Schemas["Diff"]; none: string; onMore: () => void };

export function isEmpty(diff: Schemas["Diff"]): boolean {
  return !diff.total && !diff.scopes.length;
}

/** What a version did, or what a rollback, a merge or a restore would do. */
export function Changes({ diff, none, onMore }: Props) {
  if (isEmpty(diff)) return <p className="text-muted">{none}</p>;
  const counts = Object.entries(diff.counts).map(([kind, count]) => `${number(count)} ${kind}`);
  return (
    <div className="space-y-2">
      {diff.total > 1 && <p className="text-muted">{counts.join(" · ")}</p>}
      <ul
        aria-label="Changes"
        tabIndex={0}
        className="relative max-h-[min(24rem,38vh)] divide-y overflow-y-auto rounded-lg border bg-surface"
      >
        {diff.scopes.map((change, index) => (
          <li key={index} className="flex gap-x-3 gap-y-1 px-3 py-2 max-sm:flex-col">
            <span className="w-22 shrink-0">
              <Badge>Scope</Badge>
            </span>
            <ScopeChange change={change} />
          </li>
        ))}
        {diff.changes.map((change) => (
          <li key={change.id} className="flex gap-x-3 gap-y-1 px-3 py-2 max-sm:flex-col">
            <span className="w-22 shrink-0">
              <Badge tone={TONES[change.kind]}>{words(change.kind)}</Badge>
            </span>
            <MemoryChange change={change} />
            <Link
              href={memoryPath(change.id)}
              className="h-fit font-mono text-muted text-xs leading-5 hover:text-accent"
            >
              {change.id}
            </Link>
          </li>
        ))}
      </ul>
      {diff.total > diff.changes.length && (
        <div className="flex items-center justify-between gap-3 text-muted">
          {number(diff.changes.length)} of {number(diff.total)} are listed.
          <Button onClick={onMore}>List more</Button>
        </div>
      )}
    </div>
  );
}
