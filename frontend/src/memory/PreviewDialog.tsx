import { type ReactNode, useState } from "react";
import { withdrawUndos } from "@/api/actions";
import type { Schemas } from "@/api/client";
import { ApiError } from "@/api/errors";
import { usePreview } from "@/api/usePreview";
import { type Started, useTask } from "@/api/useTask";
import { Callout } from "@/ui/Callout";
import { FormDialog } from "@/ui/Dialog";
import { TaskState } from "@/ui/TaskState";
import { Changes, isEmpty } from "./Changes";

type Props<Preview, Result> = {
  title: string;
  action: string;
  none: string;
  /** It replaces the whole store, which is more than its memories, so an empty list does not bar it. */
  replacesStore?: boolean;
  preview: (limit: number) => Started<Preview>;
  run: (previewed: string) => Started<Result>;
  onDone: (result: Result) => void;
  onClose: () => void;
  children: (preview?: Preview) => ReactNode;
};

/** Lists what a change would do, and then does that and nothing else: if the store has moved on, it asks again. */
export function PreviewDialog<Preview extends { diff: Schemas["Diff"]; fingerprint: string }, Result>({
  none,
  replacesStore,
  preview: startPreview,
  run,
  onDone,
  children,
  ...dialog
}: Props<Preview, Result>) {
  const preview = usePreview(startPreview);
  const shown = preview.data;
  const [first, setFirst] = useState<string>();
  if (shown && first === undefined) setFirst(shown.fingerprint);
  const task = useTask(run, (result) => {
    if (replacesStore) withdrawUndos();
    onDone(result);
    dialog.onClose();
  });
  const wasRefused =
    ApiError.of(task.error).code === "conflict" && (preview.isPending || shown?.fingerprint !== task.variables);
  const submit = {
    mutate: () => shown && task.mutate(shown.fingerprint, { onError: () => void preview.refetch() }),
    isPending: task.isPending,
    error: wasRefused ? null : task.error,
  };
  return (
    <FormDialog
      {...dialog}
      danger={replacesStore}
      submit={submit}
      disabled={!shown || preview.isPending || (isEmpty(shown.diff) && !replacesStore)}
    >
      {children(shown)}
      <TaskState label="Comparing" task={preview} />
      {shown && <Changes diff={shown.diff} none={none} onMore={preview.showMore} />}
      {shown && shown.fingerprint !== first && <StoreChanged />}
    </FormDialog>
  );
}

export function StoreChanged() {
  return (
    <Callout tone="warn">The store changed while this was open. Nothing was done: check the new list first.</Callout>
  );
}
