import { FileText } from "lucide-react";
import { Link } from "wouter";
import { actorName } from "@/memory/actors";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import type { Memory } from "@/memory/types";
import { percent } from "@/ui/format";
import { Time } from "@/ui/Time";
import { WordDiff } from "@/ui/WordDiff";

export const SIDE_BY_SIDE = "grid auto-cols-fr max-sm:divide-y sm:grid-flow-col sm:divide-x";

export function Statement({ memory, against = memory, title }: { memory: Memory; against?: Memory; title?: string }) {
  return (
    <div className="flex min-w-0 flex-col gap-2 p-4">
      {title && (
        <h3 className="flex items-center gap-1.5 font-medium text-muted text-xs">
          {memory.path && <FileText className="size-3.5" />}
          <span className="truncate">{memory.path || title}</span>
        </h3>
      )}
      <div className="flex-1 text-[15px] leading-6">
        <WordDiff before={against.content} after={memory.content} onlyAfter />
      </div>
      <p className="text-muted text-xs">
        {scopeLabel(memory.scope)} ·{" "}
        {!memory.path && `from ${actorName(memory.via ?? memory.source, memory.member)} · `}
        <Time at={memory.valid_from} /> · {!memory.path && `${percent(memory.confidence)} sure · `}
        <Link href={memoryPath(memory.id)} className="link">
          Open
        </Link>
      </p>
    </div>
  );
}
