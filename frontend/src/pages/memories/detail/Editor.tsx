import { announce, useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { ApiError } from "@/api/errors";
import { authorOf } from "@/memory/actors";
import { type EditDraft, isUnsaved, setEditDraft } from "@/memory/drafts";
import { Button } from "@/ui/Button";
import { Callout, Failure } from "@/ui/Callout";
import { Form } from "@/ui/Form";
import { WordDiff } from "@/ui/WordDiff";

type Props = { id: string; memory: Schemas["MemoryDetail"]; draft: EditDraft };

/** `id` is the one that was opened, which stays the draft's even if Helix folds that memory into another. */
export function Editor({ id, memory, draft }: Props) {
  const { content, seen } = draft;
  const [latest] = memory.revisions;
  const onDone = () => setEditDraft(id);
  const hasCollided = memory.content !== seen.content || memory.status !== seen.status;
  const save = useSubmit(async () => {
    // The daemon refuses this if the memory changed after the copy on screen was read.
    const edit = { params: { path: { memory_id: memory.id } }, body: { content, revision: memory.revision } };
    announce("Saved", await body(client.PATCH("/api/v1/memories/{memory_id}", edit)));
    onDone();
  });
  const acceptChange = () => {
    setEditDraft(id, { content, seen: memory });
    save.reset();
  };
  return (
    <Form className="space-y-3" onSubmit={() => hasCollided || save.mutate()}>
      <textarea
        autoFocus
        aria-label="Memory"
        value={content}
        onChange={(event) => setEditDraft(id, { content: event.target.value, seen })}
        onFocus={(event) => event.target.setSelectionRange(content.length, content.length)}
        onKeyDown={(event) => event.key === "Escape" && (isUnsaved(draft) ? event.currentTarget.blur() : onDone())}
        className="control field-sizing-content block min-h-24 py-2 text-[14px] leading-6"
      />
      {hasCollided && (
        <Callout tone="warn">
          <p className="font-medium">This memory changed while you were editing it.</p>
          <p>
            {latest && `The last change was ${authorOf(latest)}.`}
            {memory.status !== seen.status && ` It is now ${memory.status}.`} Your text is not saved yet.
          </p>
          {memory.content !== seen.content && (
            <div className="mt-2 rounded-md bg-surface p-2 text-ink">
              <WordDiff before={seen.content} after={memory.content} />
            </div>
          )}
          <div className="mt-2 flex gap-2 text-ink">
            <Button onClick={onDone}>Keep theirs</Button>
            <Button onClick={acceptChange}>Carry on with mine</Button>
          </div>
        </Callout>
      )}
      {!hasCollided && memory.status !== "active" && (
        <Callout>This memory is {memory.status}, so agents get your text only if you also restore it.</Callout>
      )}
      {!(hasCollided && ApiError.of(save.error).code === "conflict") && <Failure error={save.error} />}
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" look="primary" busy={save.isPending} disabled={hasCollided || !content.trim()}>
          Save
        </Button>
      </div>
    </Form>
  );
}
