import { Command } from "cmdk";
import { useState } from "react";
import { announce, useSubmit } from "@/api/actions";
import { body, client } from "@/api/client";
import { MemoryLine } from "@/memory/MemoryLine";
import type { Brief } from "@/memory/types";
import { useMatches } from "@/memory/useMatches";
import { Failure } from "@/ui/Callout";
import { Dialog } from "@/ui/Dialog";
import { memories, words } from "@/ui/format";
import { Picker } from "@/ui/Picker";

const RELATIONS = ["related_to", "depends_on", "about", "supersedes", "contradicts"].map((value) => ({
  value,
  label: words(value),
}));

export function RelateDialog({ from, onClose }: { from: Brief[]; onClose: () => void }) {
  const [relation, setRelation] = useState("related_to");
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const matches = useMatches(typed, from.find((memory) => memory.scope !== "global")?.scope ?? "*");
  const others = matches.memories.filter(({ id }) => !from.some((memory) => memory.id === id));
  const relate = useSubmit(async (to_id: string) => {
    const ids = from.map((memory) => memory.id);
    const changed = await body(client.POST("/api/v1/memories/link", { body: { ids, to_id, relation } }));
    announce(`Related ${memories(ids.length)}`, changed);
    onClose();
  });
  return (
    <Dialog title={`Relate ${memories(from.length)}`} onClose={onClose}>
      <div className="flex flex-col-reverse items-start gap-3">
        <Command
          label="The other memory"
          shouldFilter={false}
          value={others.some(({ id }) => id === highlighted) ? highlighted : others[0]?.id}
          onValueChange={setHighlighted}
          className="w-full rounded-lg border"
        >
          <Command.Input
            value={typed}
            onValueChange={setTyped}
            placeholder="Search for the other memory…"
            className="h-9 w-full border-b px-3 outline-none"
          />
          <Command.List className="p-1">
            {others.map((memory) => (
              <Command.Item
                key={memory.id}
                value={memory.id}
                onSelect={() => relate.mutate(memory.id)}
                className="option"
              >
                <MemoryLine memory={memory} />
              </Command.Item>
            ))}
          </Command.List>
          {!others.length && (
            <p className="px-3 pt-3 pb-5 text-center text-muted">
              {typed && !matches.isSearching ? "Nothing matches." : "Matches appear here."}
            </p>
          )}
        </Command>
        <Picker
          label="Relation"
          choices={RELATIONS}
          chosen={[relation]}
          onChoose={setRelation}
          fromTyped={(value) => ({ value, label: value })}
        />
      </div>
      <Failure error={relate.error ?? matches.error} />
    </Dialog>
  );
}
