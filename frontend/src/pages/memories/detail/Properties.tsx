import type { Schemas } from "@/api/client";
import { edit } from "@/memory/curate";
import { Marks } from "@/memory/Marks";
import { ScopePicker } from "@/memory/scopes";
import { type MemoryType, TYPE_CHOICES } from "@/memory/types";
import { Badge } from "@/ui/Badge";
import { Facts } from "@/ui/Facts";
import { moment, percent } from "@/ui/format";
import { Picker } from "@/ui/Picker";

export function Properties({ memory }: { memory: Schemas["MemoryDetail"] }) {
  const ids = [memory.id];
  return (
    <>
      <div className="flex flex-wrap items-center gap-1.5">
        <Picker
          label="Type"
          choices={TYPE_CHOICES}
          chosen={[memory.type]}
          onChoose={(type) => edit(ids, { type: type as MemoryType }, "Changed the type of")}
        />
        <ScopePicker canCreate value={memory.scope} onChange={(scope) => edit(ids, { scope }, "Moved")} />
        {memory.pinned && <Badge tone="accent">Pinned</Badge>}
        <Marks memory={memory} />
      </div>
      <Facts
        facts={{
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
