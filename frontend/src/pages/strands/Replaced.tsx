import { Undo2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import type { Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { RestoreDialog } from "./ReplaceDialogs";

type Props = { what: string; earlier: Schemas["Backup"]; onUndone: () => void };

/** Says that the whole store was replaced, and offers the way back. That has a preview too, since agents write on. */
export function Replaced({ what, earlier, onUndone }: Props) {
  const [isUndoing, setUndoing] = useState(false);
  const undone = () => {
    toast("Undone");
    onUndone();
  };
  return (
    <Callout tone="good">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <span className="flex-1 basis-48 self-start">{what} The store as it was is kept as a backup.</span>
        <Button icon={Undo2} className="text-ink" onClick={() => setUndoing(true)}>
          Undo
        </Button>
      </div>
      {isUndoing && <RestoreDialog backup={earlier} onDone={undone} onClose={() => setUndoing(false)} />}
    </Callout>
  );
}
