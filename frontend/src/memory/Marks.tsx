import { Badge } from "@/ui/Badge";
import { words } from "@/ui/format";
import type { Memory } from "./types";

/** Whatever should make a reader doubt a memory. */
export function Marks({ memory }: { memory: Memory }) {
  return (
    <>
      {memory.status !== "active" && <Badge>{words(memory.status)}</Badge>}
      {memory.conflicts_with.length > 0 && <Badge tone="bad">Conflict</Badge>}
      {memory.edited && <Badge>Differs from its file</Badge>}
      {memory.outdated && <Badge tone="warn">Outdated</Badge>}
      {memory.code_changed && <Badge>Code changed</Badge>}
    </>
  );
}
