import type { Schemas } from "@/api/client";
import { authorOf } from "@/memory/actors";
import { words } from "@/ui/format";
import { Time } from "@/ui/Time";
import { WordDiff } from "@/ui/WordDiff";
import { Part } from "./Part";

export function Revisions({ revisions }: { revisions: Schemas["RevisionOut"][] }) {
  // One version may write a memory several times, and only its last state was ever seen.
  const versions = revisions.filter((revision, index) => revision.version !== revisions[index - 1]?.version);
  return (
    <Part title="Revisions">
      {versions.map((revision, index) => {
        const earlier = versions[index + 1];
        return (
          <li key={revision.version}>
            <p className="flex items-baseline gap-2">
              <span className="font-mono text-muted text-xs">v{revision.version}</span>
              <span className="flex-1">
                {words(revision.action)} <span className="text-muted">{authorOf(revision)}</span>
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
  );
}
