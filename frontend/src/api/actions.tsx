import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { Sentence } from "@/ui/Sentence";
import { client } from "./client";
import { ApiError } from "./errors";
import { refreshAll } from "./live";

const UNDO_MS = 10_000;
const undoable: { toastId: string | number; undo: () => Promise<unknown> }[] = [];

/** A change whose failure its form shows in place. */
export function useSubmit<Result, Input = void>(run: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn: run, onSettled: () => void refreshAll() });
}

/** A change made by one click or key, whose failure is a toast. */
export async function act(run: () => Promise<unknown>): Promise<void> {
  try {
    await run();
  } catch (error) {
    const { message, hint } = ApiError.of(error);
    toast.error(<Sentence text={message} />, { description: <Sentence text={hint} /> });
  }
  void refreshAll();
}

/** Says what was done, and offers to take it back. */
export function offerUndo(message: string, undo: () => Promise<unknown>): void {
  const toastId = toast(message, { duration: UNDO_MS, action: { label: "Undo", onClick: () => takeBack(toastId) } });
  undoable.push({ toastId, undo });
}

/** Says so if a text was saved without its secrets. */
export function announceRemovals({ secrets_removed: count }: { secrets_removed?: number }): void {
  if (count) toast(count === 1 ? "A secret in it was left out" : `${count} secrets in it were left out`);
}

export function announce(message: string, reply: { version?: number | null; secrets_removed?: number }): void {
  const { version } = reply;
  announceRemovals(reply);
  if (version) offerUndo(message, () => undoVersion(version));
  else toast("Nothing had to change");
}

export function undoVersion(version: number) {
  return client.POST("/api/v1/history/{version}/undo", { params: { path: { version } } });
}

export function undoLatest(): void {
  takeBack(undoable.at(-1)?.toastId);
}

/** For when another history has taken this one's place: the same version numbers now name other changes. */
export function withdrawUndos(): void {
  for (const { toastId } of undoable.splice(0)) toast.dismiss(toastId);
}

function takeBack(toastId: string | number | undefined): void {
  const index = undoable.findIndex((entry) => entry.toastId === toastId);
  const [entry] = index < 0 ? [] : undoable.splice(index, 1);
  if (!entry) return;
  toast.dismiss(toastId);
  void act(() => entry.undo().then(() => toast("Undone")));
}
