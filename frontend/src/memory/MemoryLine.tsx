import { withoutFences } from "./MemoryBody";
import { scopeLabel } from "./scopes";
import { TypeIcon } from "./types";

export function MemoryLine({ memory }: { memory: { type: string; content: string; scope: string } }) {
  return (
    <>
      <TypeIcon type={memory.type} />
      <span className="min-w-0 flex-1 truncate">{withoutFences(memory.content)}</span>
      <span className="max-w-28 shrink-0 truncate text-muted text-xs">{scopeLabel(memory.scope)}</span>
    </>
  );
}
