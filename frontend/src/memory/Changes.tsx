import { ArrowRight } from "lucide-react";
import { Link } from "wouter";
import type { Schemas } from "@/api/client";
import { Badge, type Tone } from "@/ui/Badge";
import { number, words } from "@/ui/format";
import { WordDiff } from "@/ui/WordDiff";
import { memoryPath } from "./paths";
import { scopeLabel } from "./scopes";

type Difference = Schemas["Difference"];

const TONES: Record<string, Tone> = {
  added: "good",
  restored: "good",
  edited: "accent",
  superseded: "warn",
  forgotten: "bad",
  removed: "bad",
  purged: "bad",
};

/** What a version did, or what a rollback or a merge would do. */
export function Changes({ diff, none }: { diff: Schemas["Diff"]; none: string }) {
  if (!diff.total && !diff.scopes.length) return <p className="text-muted">{none}</p>;
  const counts = Object.entries(diff.counts).map(([kind, count]) => `${number(count)} ${kind}`);
  return (
    <div className="space-y-2">
      {diff.total > 1 && <p className="text-muted">{counts.join(" · ")}</p>}
      <ul aria-label="Changes" className="relative max-h-96 divide-y overflow-y-auto rounded-lg border bg-surface">
        {diff.scopes.map(({ before, after, merged_into }) => (
          <li key={after} className="flex gap-3 px-3 py-2">
            <span className="w-22 shrink-0">
              <Badge>Scope</Badge>
            </span>
            {before === after && !merged_into ? (
              `${scopeLabel(after)} is no longer merged`
            ) : before ? (
              <Became from={scopeLabel(before)} to={scopeLabel(merged_into || after)} />
            ) : (
              `${scopeLabel(after)} is new`
            )}
          </li>
        ))}
        {diff.changes.map((change) => (
          <li key={change.id} className="flex gap-x-3 gap-y-1 px-3 py-2 max-sm:flex-col">
            <span className="w-22 shrink-0">
              <Badge tone={TONES[change.kind]}>{words(change.kind)}</Badge>
            </span>
            <div className="min-w-0 flex-1">
              <Change change={change} />
            </div>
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
        <p className="text-muted text-xs">And {number(diff.total - diff.changes.length)} more.</p>
      )}
    </div>
  );
}

function Change({ change: { before, after, replaced_by, fields } }: { change: Difference }) {
  const side = after ?? before;
  if (!side) return <p className="text-muted">Its text is erased.</p>;
  const moved =
    before && after ? (["type", "scope", "pinned"] as const).filter((field) => before[field] !== after[field]) : [];
  const say = (state: Schemas["Side"], field: (typeof moved)[number]) =>
    field === "pinned" ? (state.pinned ? "pinned" : "not pinned") : scopeLabel(state[field]);
  const isOtherwiseSame =
    before && after && !moved.length && before.content === after.content && before.status === after.status;
  return (
    <>
      {replaced_by ? (
        <Became from={side.content} to={replaced_by} />
      ) : (
        <WordDiff before={(before ?? side).content} after={side.content} />
      )}
      <div className="text-muted text-xs leading-5">
        {before && moved.map((field) => <Became key={field} from={say(before, field)} to={say(side, field)} />)}
        {isOtherwiseSame && `Changed: ${fields.join(", ").replaceAll("_", " ")}`}
      </div>
    </>
  );
}

function Became({ from, to }: { from: string; to: string }) {
  return (
    <p className="prose-text">
      <span className="text-muted">{from}</span>
      <ArrowRight aria-hidden className="mx-1.5 inline size-3.5 text-muted" />
      <span className="sr-only"> became </span>
      {to}
    </p>
  );
}
