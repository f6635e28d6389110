import { announce } from "@/api/actions";
import { client } from "@/api/client";
import { PreviewDialog } from "@/memory/PreviewDialog";
import { Callout } from "@/ui/Callout";
import { memories } from "@/ui/format";

export function UndoImportDialog({ first, onClose }: { first: number; onClose: () => void }) {
  const start = (query: { dry_run?: boolean; limit?: number; previewed?: string }) =>
    client.POST("/api/v1/history/imports/{version}/undo", { params: { path: { version: first }, query } });
  return (
    <PreviewDialog
      title="Undo this import"
      action="Undo the import"
      none="Nothing of this import is left to take back."
      preview={(limit) => start({ dry_run: true, limit })}
      run={(previewed) => start({ previewed })}
      onDone={(done) => announce("Undid the import", done)}
      onClose={onClose}
    >
      {(preview) => (
        <>
          <p className="text-soft">
            This is what would change. Everything else that was written during or after the import stays.
          </p>
          {!!preview?.kept && (
            <Callout>
              {memories(preview.kept)} that it brought will stay, since {preview.kept === 1 ? "it was" : "they were"}{" "}
              changed or confirmed afterwards.
            </Callout>
          )}
        </>
      )}
    </PreviewDialog>
  );
}
