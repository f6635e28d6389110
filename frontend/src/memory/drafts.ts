import { useSyncExternalStore } from "react";

export type NewDraft = { content: string; type: string; scope: string };
/** `seen` is the memory as it was when the edit began, to tell whether it has changed since. */
export type EditDraft = { content: string; seen: { content: string; status: string } };
type Drafts = {
  fresh?: NewDraft;
  edits: Record<string, EditDraft | undefined>;
  settings: Record<string, string | undefined>;
};

// They outlive their forms, but stay out of the browser's storage, which is neither encrypted nor purged.
let drafts: Drafts = { edits: {}, settings: {} };
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function warn(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

function store(next: Drafts): void {
  drafts = next;
  const hasSetting = Object.values(next.settings).some((text) => text !== undefined);
  if (next.fresh?.content.trim() || Object.values(next.edits).some(isUnsaved) || hasSetting)
    addEventListener("beforeunload", warn);
  else removeEventListener("beforeunload", warn);
  for (const listener of listeners) listener();
}

export function isUnsaved(draft?: EditDraft): boolean {
  return draft !== undefined && draft.content !== draft.seen.content;
}

export function useNewDraft(): NewDraft | undefined {
  return useSyncExternalStore(subscribe, () => drafts.fresh);
}

export function useEditDraft(id: string): EditDraft | undefined {
  return useSyncExternalStore(subscribe, () => (Object.hasOwn(drafts.edits, id) ? drafts.edits[id] : undefined));
}

export function useSettingDraft(name: string): string | undefined {
  return useSyncExternalStore(subscribe, () => drafts.settings[name]);
}

export function setSettingDraft(name: string, text?: string): void {
  store({ ...drafts, settings: { ...drafts.settings, [name]: text } });
}

export function setNewDraft(fresh?: NewDraft): void {
  store({ ...drafts, fresh });
}

export function setEditDraft(id: string, draft?: EditDraft): void {
  store({ ...drafts, edits: { ...drafts.edits, [id]: draft } });
}

/** Opens the editor, unless it is open already. */
export function startEdit(id: string, { content, status }: EditDraft["seen"]): void {
  if (!drafts.edits[id]) setEditDraft(id, { content, seen: { content, status } });
}

/** Drops the edits that pass the test. */
export function dropEdits(test: (id: string, draft?: EditDraft) => boolean): void {
  store({ ...drafts, edits: Object.fromEntries(Object.entries(drafts.edits).filter((entry) => !test(...entry))) });
}
