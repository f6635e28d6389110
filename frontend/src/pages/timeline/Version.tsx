import { History, Undo2 } from "lucide-react";
import { act, announce, undoVersion } from "@/api/actions";
import { api, body, type Schemas } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { useTeam } from "@/api/status";
import { actorName } from "@/memory/actors";
import { Changes } from "@/memory/Changes";
import { withoutFences } from "@/memory/MemoryBody";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";

type Props = { entry: Schemas["LogEntryOut"]; onRollBack?: () => void };

export function Version({ entry, onRollBack }: Props) {
  const { version, action, actor, member, at, touched } = entry;
  const team = useTeam();
  const isTeammates = !!team && member !== team.member;
  const undo = () => act(async () => announce(`Undid version ${version}`, await body(undoVersion(version))));
  const summary = (
    <>
      <span className="min-w-9 shrink-0 font-mono text-muted text-xs">v{version}</span>
      <span className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col">
        <span className="shrink-0 truncate sm:w-56">
          <span className="font-medium">{words(action)}</span>{" "}
          <span className="text-muted">by {actorName(actor, member)}</span>
        </span>
        <span className="truncate text-soft">
          {touched.map(({ text }) => withoutFences(text) || "Purged").join(" · ")}
        </span>
      </span>
      <time dateTime={at} className="shrink-0 text-muted text-xs tabular-nums">
        {new Date(at).toLocaleTimeString("en", { timeStyle: "short" })}
      </time>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <VersionChanges version={version} />
      <div className="flex flex-wrap items-center gap-2">
        {action !== "purge" && !isTeammates && (
          <Button icon={Undo2} onClick={undo}>
            Undo this change
          </Button>
        )}
        {onRollBack && (
          <Button icon={History} onClick={onRollBack}>
            Roll back to here
          </Button>
        )}
        {isTeammates && action !== "purge" && <span className="text-muted text-xs">Only {member} can undo this.</span>}
        <span title={entry.hash} className="ml-auto font-mono text-muted text-xs">
          {entry.hash.slice(0, 12)}
        </span>
      </div>
    </Disclosure>
  );
}

function VersionChanges({ version }: { version: number }) {
  const query = api.useQuery(
    "get",
    "/api/v1/history/{version}/diff",
    { params: { path: { version } } },
    { ...NOT_LIVE, gcTime: 0 },
  );
  return (
    <Loaded query={query}>{(diff) => <Changes diff={diff} none="Nothing of this version is left to show." />}</Loaded>
  );
}
