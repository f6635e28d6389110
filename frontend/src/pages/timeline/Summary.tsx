import type { Schemas } from "@/api/client";
import { actorName } from "@/memory/actors";
import { withoutFences } from "@/memory/MemoryBody";
import { Badge } from "@/ui/Badge";
import { count, words } from "@/ui/format";

/** An entry's one line. */
export function Summary({ entry, title = words(entry.action) }: { entry: Schemas["LogEntryOut"]; title?: string }) {
  const { version, versions, actor, member, at, touched } = entry;
  return (
    <>
      <span className="min-w-9 shrink-0 font-mono text-muted text-xs">v{version}</span>
      <span className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col">
        <span className="shrink-0 truncate sm:w-56">
          <span className="font-medium">{title}</span> <span className="text-muted">by {actorName(actor, member)}</span>
        </span>
        <span className="truncate text-soft">
          {touched.map(({ text }) => withoutFences(text) || "Purged").join(" · ")}
        </span>
      </span>
      {versions > 1 && (
        <span className="shrink-0 max-sm:hidden">
          <Badge>{count(versions, "version")}</Badge>
        </span>
      )}
      <time dateTime={at} className="shrink-0 text-muted text-xs tabular-nums">
        {new Date(at).toLocaleTimeString("en", { timeStyle: "short" })}
      </time>
    </>
  );
}
