import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { useStatus, useTeam } from "@/api/status";
import { Button } from "@/ui/Button";
import { RollbackDialog } from "./RollbackDialog";

/** The ways back from an entry. `children` undoes it, which only its own member may do. */
export function Actions({ entry, children }: { entry: Schemas["LogEntryOut"]; children: ReactNode }) {
  const team = useTeam();
  const isTeammates = !!team && entry.member !== team.member;
  const isUndoable = entry.action !== "purge";
  return (
    <div className="flex flex-wrap items-center gap-2">
      {isUndoable && !isTeammates && children}
      <RollBack version={entry.version} label="Roll back to here" />
      {isUndoable && isTeammates && <span className="text-muted text-xs">Only {entry.member} can undo this.</span>}
      <span title={entry.hash} className="ml-auto font-mono text-muted text-xs">
        {entry.hash.slice(0, 12)}
      </span>
    </div>
  );
}

export function RollBack({ version, label }: { version: number; label: string }) {
  const [isOpen, setOpen] = useState(false);
  if (version === useStatus().data?.strand_version) return null;
  return (
    <>
      <Button icon={History} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && <RollbackDialog version={version} onClose={() => setOpen(false)} />}
    </>
  );
}
