import { ArrowRight } from "lucide-react";
import type { Schemas } from "@/api/client";
import { count, percent } from "@/ui/format";
import { WordDiff } from "@/ui/WordDiff";
import { relationName } from "./relations";
import { scopeLabel } from "./scopes";

/** How each field of a memory reads, by its name in `Difference.fields`. */
const READINGS: Record<string, (side: Schemas["Side"]) => string> = {
  type: ({ type }) => type,
  scope: ({ scope }) => scopeLabel(scope),
  pinned: ({ pinned }) => (pinned ? "pinned" : "not pinned"),
  importance: ({ importance }) => `importance ${percent(importance)}`,
  confidence: ({ confidence }) => `confidence ${percent(confidence)}`,
  origins: ({ sources }) => count(sources, "source"),
};
const OTHER_FIELDS: Record<string, string> = {
  origins: "sources",
  attributes: "details",
  valid_from: "start date",
  valid_to: "end date",
  recorded_at: "date recorded",
  folded_into: "what it is a duplicate of",
};
const WITH_STATUS = ["status", "valid_to", "folded_into"];

export function MemoryChange({ change }: { change: Schemas["Difference"] }) {
  const { before, after, replaced_by } = change;
  const side = after ?? before;
  if (!side) return <p className="flex-1 text-muted">Its text is erased.</p>;
  return (
    <div className="min-w-0 flex-1">
      {replaced_by ? (
        <Became from={side.content} to={replaced_by} />
      ) : (
        <WordDiff before={(before ?? side).content} after={side.content} />
      )}
      <div className="text-muted text-xs leading-5">
        {before && after ? (
          <Details change={change} before={before} after={after} />
        ) : (
          side.status !== "active" && `${after ? "It arrives" : "It was already"} ${side.status}.`
        )}
      </div>
    </div>
  );
}

type DetailsProps = { change: Schemas["Difference"]; before: Schemas["Side"]; after: Schemas["Side"] };

/** Everything that differs besides the text and the status, so that no change goes unsaid. */
function Details({ change: { fields, links }, before, after }: DetailsProps) {
  const readings = Object.entries(READINGS).filter(([, read]) => read(before) !== read(after));
  const said = [
    "content",
    ...readings.map(([field]) => field),
    ...(links.length ? ["links"] : []),
    ...(before.status === after.status ? [] : WITH_STATUS),
  ];
  const others = fields.filter((field) => !said.includes(field)).map((field) => OTHER_FIELDS[field] ?? field);
  return (
    <>
      {readings.map(([field, read]) => (
        <Became key={field} from={read(before)} to={read(after)} />
      ))}
      {links.map(({ relation, target, is_added, text }) => (
        <p key={`${relation} ${target}`} className="wrap-anywhere">
          {relation === "contradicts" ? "Conflict flag" : "Link"} {is_added ? "added" : "removed"}:{" "}
          {relationName(relation, true).toLowerCase()} {text ? `“${text}”` : target}
        </p>
      ))}
      {others.length > 0 && <p>Changed: {others.join(", ")}</p>}
    </>
  );
}

export function ScopeChange({ change }: { change: Schemas["ScopeDifference"] }) {
  const { before, after, merged_into, repositories_added = [], repositories_removed = [] } = change;
  const name = scopeLabel(after);
  if (change.is_deleted) return <p className="wrap-anywhere min-w-0 flex-1">{name} is deleted</p>;
  return (
    <div className="wrap-anywhere min-w-0 flex-1">
      {!before && <p>{name} is new</p>}
      {change.is_brought_back && <p>{name} is back</p>}
      {change.is_removed && <p>{name} is removed</p>}
      {change.is_split_off && <p>{name} is no longer merged</p>}
      {before && (merged_into || before !== after) && (
        <Became from={scopeLabel(before)} to={scopeLabel(merged_into || after)} />
      )}
      {Object.entries({ gains: repositories_added, loses: repositories_removed }).map(
        ([verb, marks]) =>
          marks.length > 0 && (
            <p key={verb}>
              {name} {verb} its tie to{" "}
              {marks.find((mark) => mark.startsWith("remote:"))?.replace("remote:", "") ?? "a repository"}
            </p>
          ),
      )}
    </div>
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
