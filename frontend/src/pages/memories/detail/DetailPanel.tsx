import { Pencil, X } from "lucide-react";
import { ApiError } from "@/api/errors";
import { isUnsaved, setEditDraft, startEdit, useEditDraft } from "@/memory/drafts";
import { MemoryBody } from "@/memory/MemoryBody";
import type { Memory } from "@/memory/types";
import { Button, IconButton } from "@/ui/Button";
import { Copyable, CopyButton } from "@/ui/Copyable";
import { Loaded } from "@/ui/Loaded";
import type { Action } from "../useCuration";
import { Anchors } from "./Anchors";
import { CodeMarks } from "./CodeMarks";
import { Editor } from "./Editor";
import { Links } from "./Links";
import { Properties } from "./Properties";
import { Provenance } from "./Provenance";
import { Recallers } from "./Recallers";
import { Revisions } from "./Revisions";
import { useMemory } from "./useMemory";

type Props = {
  id: string;
  onOpen: (id: string) => void;
  actionsFor: (targets: Memory[]) => Action[];
};

export function DetailPanel({ id, onOpen, actionsFor }: Props) {
  const query = useMemory(id);
  const draft = useEditDraft(id);
  const editable = query.data?.kind === "work" ? undefined : query.data;
  const editing = editable ? [{ label: "Edit", icon: Pencil, keys: ["e"], run: () => startEdit(id, editable) }] : [];
  const actions = [...editing, ...actionsFor(query.data ? [query.data] : [])];
  return (
    <aside
      aria-label="Memory details"
      className="absolute inset-0 z-10 flex flex-col bg-surface lg:static lg:w-104 lg:shrink-0 lg:border-l"
    >
      <div className="flex h-12 shrink-0 items-center gap-0.5 border-b pr-2.5 pl-5">
        <span className="truncate font-mono text-muted text-xs">{id}</span>
        <CopyButton text={id} label="Copy the id" className="mr-auto" />
        {actions.map(({ label, icon, keys, run }) => (
          <IconButton key={label} label={label} icon={icon} hotkey={keys?.[0]} onClick={run} />
        ))}
        <span className="mx-1 h-4 border-l" />
        <IconButton label="Close" hotkey="Esc" icon={X} onClick={() => onOpen("")} />
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        {draft && isUnsaved(draft) && ApiError.of(query.error).code === "not_found" && (
          <div className="space-y-2 border-b p-5">
            <p className="text-muted">This memory is gone, so your edit cannot be saved to it.</p>
            <Copyable text={draft.content} label="Copy your text" />
            <Button onClick={() => setEditDraft(id)}>Discard it</Button>
          </div>
        )}
        <Loaded query={query}>
          {(memory) => (
            <div className="divide-y *:p-5">
              <div className="space-y-4">
                {draft ? <Editor id={id} memory={memory} draft={draft} /> : <MemoryBody memory={memory} />}
                <CodeMarks memory={memory} />
                <Properties memory={memory} />
              </div>
              <Provenance origins={memory.provenance} />
              <Links id={memory.id} links={memory.links} onOpen={onOpen} />
              <Anchors anchors={memory.anchors} />
              <Recallers id={memory.id} />
              <Revisions revisions={memory.revisions} />
            </div>
          )}
        </Loaded>
      </div>
    </aside>
  );
}
