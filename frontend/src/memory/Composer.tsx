import { useState } from "react";
import { toast } from "sonner";
import { useSearchParams } from "wouter";
import { announceRemovals, offerUndo, undoVersion, useSubmit } from "@/api/actions";
import { body, client } from "@/api/client";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Picker } from "@/ui/Picker";
import { type NewDraft, setNewDraft, useNewDraft } from "./drafts";
import { ScopePicker } from "./scopes";
import { type MemoryType, TYPE_CHOICES } from "./types";

const PLACEHOLDERS: Record<string, string> = {
  procedure: "When to use it\n1. First step\n2. Second step",
  snippet: "Paste the code",
};

export function Composer({ onClose }: { onClose: () => void }) {
  const [params] = useSearchParams();
  const kept = useNewDraft();
  const [isResumed, setResumed] = useState(Boolean(kept?.content.trim()));
  const draft = kept ?? { content: "", type: "", scope: params.get("scope") || "global" };
  const { content, type, scope } = draft;
  const change = (changes: Partial<NewDraft>) => setNewDraft({ ...draft, ...changes });
  const close = () => {
    if (!content.trim()) setNewDraft();
    onClose();
  };
  const discard = () => {
    setNewDraft();
    setResumed(false);
  };
  const submit = useSubmit(async () => {
    const memory = { content, scope, type: (type as MemoryType) || null };
    const created = await body(client.POST("/api/v1/memories", { body: memory }));
    const { version } = created;
    announceRemovals(created);
    if (version) offerUndo("Remembered", () => undoVersion(version));
    else toast("Helix already knew that");
    setNewDraft();
    onClose();
  });
  return (
    <FormDialog title="New memory" action="Save" submit={submit} disabled={!content.trim()} onClose={close}>
      <textarea
        aria-label="Memory"
        rows={5}
        value={content}
        onChange={(event) => change({ content: event.target.value })}
        placeholder={PLACEHOLDERS[type] ?? "What should your agents know? One fact, decision or convention works best."}
        className="control block py-2 text-[14px]"
      />
      <div className="flex flex-wrap gap-2">
        <ScopePicker value={scope} onChange={(scope) => change({ scope })} canCreate />
        <Picker
          label="Type"
          choices={[{ value: "", label: "Infer the type" }, ...TYPE_CHOICES]}
          chosen={[type]}
          onChoose={(type) => change({ type })}
        />
        {isResumed && (
          <Button look="quiet" className="ml-auto" onClick={discard}>
            Discard this draft
          </Button>
        )}
      </div>
    </FormDialog>
  );
}
