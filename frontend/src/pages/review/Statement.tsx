import { Link } from "wouter";
import { useTeam } from "@/api/status";
import { actorName, OWNER } from "@/memory/actors";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import type { Memory } from "@/memory/types";
import { percent } from "@/ui/format";
import { Time } from "@/ui/Time";
import { WordDiff } from "@/ui/WordDiff";

export function Statement({ memory, against = memory, title }: { memory: Memory; against?: Memory; title?: string }) {
  const source = useTeam() && memory.source === OWNER ? "a member" : actorName(memory.source);
  return (
    <div className="flex flex-col gap-2 p-4">
      {title && <h3 className="font-medium text-muted text-xs">{title}</h3>}
      <div className="flex-1 text-[15px] leading-6">
        <WordDiff before={against.content} after={memory.content} onlyAfter />
      </div>
      <p className="text-muted text-xs">
        {scopeLabel(memory.scope)} · from {source} · <Time at={memory.valid_from} /> · {percent(memory.confidence)} sure
        ·{" "}
        <Link href={memoryPath(memory.id)} className="link">
          Open
        </Link>
      </p>
    </div>
  );
}
