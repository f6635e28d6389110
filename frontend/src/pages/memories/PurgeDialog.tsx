import { toast } from "sonner";
import { body, client } from "@/api/client";
import { useTeam } from "@/api/status";
import { Confirm } from "@/ui/Confirm";
import { memories } from "@/ui/format";
import { Sentence } from "@/ui/Sentence";
import { useUrlState } from "@/ui/useUrlState";

type Props = { ids: string[]; onChange: () => void; onClose: () => void };

export function PurgeDialog({ ids, onChange, onClose }: Props) {
  const [{ open }, change] = useUrlState("open");
  const reach = useTeam()
    ? "This erases the text and its history for the whole team, though the database's own logs and backups may keep it."
    : "This erases the text, its history and every copy that Helix keeps.";
  const purge = async () => {
    if (ids.includes(open)) change({ open: "" });
    const { remaining } = await body(client.POST("/api/v1/purge", { body: { ids } }));
    onChange();
    const warning = { description: <Sentence text={remaining.join(" ")} />, duration: Infinity, closeButton: true };
    toast(`Purged ${memories(ids.length)}`, remaining.length ? warning : {});
  };
  return (
    <Confirm
      title={`Purge ${memories(ids.length)}?`}
      text={`${reach} It cannot be undone. To hide a memory and keep the way back, forget it instead.`}
      action="Purge for good"
      run={purge}
      onClose={onClose}
    />
  );
}
