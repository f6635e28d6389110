import { confirm } from "@/memory/curate";
import type { Memory } from "@/memory/types";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";

/** What became of the code that a memory names, with the way to say that the memory still holds. */
export function CodeMarks({ memory: { id, outdated, code_changed, renamed } }: { memory: Memory }) {
  return (
    <>
      {(outdated || code_changed) && (
        <Callout tone={outdated ? "warn" : "neutral"}>
          <p>{outdated ? `May be outdated: ${outdated}` : `Since it was said, ${code_changed}`}</p>
          <Button className="mt-2" onClick={() => confirm([id])}>
            Still true
          </Button>
        </Callout>
      )}
      {renamed && <Callout>{renamed}</Callout>}
    </>
  );
}
