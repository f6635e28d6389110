import { Link } from "wouter";
import type { Schemas } from "@/api/client";
import { edit } from "@/memory/curate";
import { Marks } from "@/memory/Marks";
import { listPath } from "@/memory/paths";
import { ScopePicker, scopeLabel } from "@/memory/scopes";
import { type MemoryType, TYPE_CHOICES } from "@/memory/types";
import { Badge } from "@/ui/Badge";
import { Facts } from "@/ui/Facts";
import { moment, percent, words } from "@/ui/format";
import { Picker } from "@/ui/Picker";

export function Properties({ memory }: { memory: Schemas["MemoryDetail"] }) {
  const ids = [memory.id];
  return (
    <>
      <div className="flex flex-wrap items-center gap-1.5">
        {memory.kind === "work" ? (
          <>
            <Badge>{words(String(memory.attributes.work))}</Badge>
            <Badge>{scopeLabel(memory.scope)}</Badge>
          </>
        ) : (
          <>
            <Picker
              label="Type"
              choices={TYPE_CHOICES}
              chosen={[memory.type]}
              onChoose={(type) => edit(ids, { type: type as MemoryType }, "Changed the type of")}
            />
            <ScopePicker canCreate value={memory.scope} onChange={(scope) => edit(ids, { scope }, "Moved")} />
          </>
        )}
        {memory.pinned && <Badge tone="accent">Pinned</Badge>}
        <Marks memory={memory} />
      </div>
      <Facts
        facts={{
          File: memory.path && (
            <Link href={listPath({ kind: "reference", path: memory.path, scope: memory.scope })} className="link">
              {memory.path}
            </Link>
          ),
          Confidence: percent(memory.confidence),
          Importance: percent(memory.importance),
          "True since": moment(memory.valid_from),
          "True until": memory.valid_to && moment(memory.valid_to),
          Mentions: memory.entities.join(", "),
        }}
      />
    </>
  );
}
