import { toast } from "sonner";
import { useSubmit } from "@/api/actions";
import { api, body, client } from "@/api/client";
import { useTeam } from "@/api/status";
import { dropEdits } from "@/memory/drafts";
import { Callout, Failure } from "@/ui/Callout";
import { FormDialog } from "@/ui/Dialog";
import { memories } from "@/ui/format";
import { Skeleton } from "@/ui/Loaded";
import { Sentence } from "@/ui/Sentence";
import { useUrlState } from "@/ui/useUrlState";

type Props = { ids: string[]; onChange: () => void; onClose: () => void };

export function PurgeDialog({ ids, onChange, onClose }: Props) {
  const [{ open }, change] = useUrlState("open");
  const reach = useTeam() ? ", for the whole team" : "";
  // Static, or the purge's own event would ask again for what it has just erased.
  const preview = api.useQuery("post", "/api/v1/purge/preview", { body: { ids } }, { staleTime: "static", gcTime: 0 });
  const submit = useSubmit(async () => {
    // Nothing announces a backup, and one that was made since the dialog opened would go too.
    const now = await preview.refetch({ throwOnError: true });
    if (now.data?.erased.join() !== preview.data?.erased.join()) return "changed";
    if (ids.includes(open)) change({ open: "" });
    const { remaining } = await body(client.POST("/api/v1/purge", { body: { ids } }));
    const purged = new Set(ids);
    dropEdits((id) => purged.has(id));
    onChange();
    onClose();
    const warning = { description: <Sentence text={remaining.join(" ")} />, duration: Infinity, closeButton: true };
    toast(`Purged ${memories(ids.length)}`, remaining.length ? warning : {});
  });
  const own = `${memories(ids.length)}, with every earlier wording${reach}.`;
  return (
    <FormDialog
      danger
      title={`Purge ${memories(ids.length)}?`}
      action="Purge for good"
      submit={submit}
      disabled={!preview.data}
      onClose={onClose}
    >
      <p className="text-soft">A purge cannot be undone. To hide a memory and keep the way back, forget it instead.</p>
      {preview.isPending && <Skeleton />}
      {preview.data && <Lines title="What will be erased" lines={[own, ...preview.data.erased]} />}
      {preview.data && <Lines title="Where a copy will stay" lines={preview.data.remaining} />}
      {submit.data === "changed" && (
        <Callout tone="warn">The list changed while this was open, so nothing was purged. Read it again.</Callout>
      )}
      {!submit.error && <Failure error={preview.error} />}
    </FormDialog>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }) {
  if (!lines.length) return null;
  return (
    <section aria-label={title}>
      <h3 className="mb-1.5 font-medium text-muted text-xs">{title}</h3>
      <ul className="wrap-anywhere divide-y rounded-lg border *:px-3 *:py-2">
        {lines.map((line) => (
          <li key={line}>
            <Sentence text={line} />
          </li>
        ))}
      </ul>
    </section>
  );
}
