import { useTeam } from "@/api/status";
import { Card, Section } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { SettingRows } from "./SettingRows";

export function Team() {
  const team = useTeam();
  if (!team) return null;
  return (
    <Section title="Team" text="Every member can read, edit, forget and purge everything in this strand.">
      <Card className="p-4">
        <Facts facts={{ You: team.member, Members: team.members.join(", "), Database: team.database }} />
      </Card>
      <SettingRows group="team" />
    </Section>
  );
}
