import { UserMinus } from "lucide-react";
import { offerUndo } from "@/api/actions";
import { client } from "@/api/client";
import { useTeam } from "@/api/status";
import { IconButton } from "@/ui/Button";
import { Card, Section } from "@/ui/Card";
import { Confirm } from "@/ui/Confirm";
import { Facts } from "@/ui/Facts";
import { useDialog } from "@/ui/useDialog";
import { SettingRows } from "./SettingRows";

export function Team() {
  const team = useTeam();
  const { dialog, show, close } = useDialog();
  if (!team) return null;
  const removing = (name: string) => (
    <Confirm
      title={`Remove ${name}?`}
      text="What they wrote stays. They can still read the database until its administrator drops their role."
      action="Remove"
      run={() => remove(name)}
      onClose={close}
    />
  );
  const members = team.members.map((name) => (
    <div key={name} className="flex items-center gap-2">
      {name}
      {name !== team.member && (
        <IconButton label={`Remove ${name}`} icon={UserMinus} className="h-5" onClick={() => show(removing(name))} />
      )}
    </div>
  ));
  return (
    <Section title="Team" text="Every member can read, edit, forget and purge everything in this strand.">
      <Card className="p-4">
        <Facts facts={{ You: team.member, Members: members, Database: team.database }} />
      </Card>
      <SettingRows group="team" />
      {dialog}
    </Section>
  );
}

async function remove(name: string) {
  await client.POST("/api/v1/team/remove", { body: { name } });
  offerUndo(`Removed ${name}`, () => client.POST("/api/v1/team/readmit", { body: { name } }));
}
