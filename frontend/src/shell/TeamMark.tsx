import { Users } from "lucide-react";
import { Link } from "wouter";
import { useTeam } from "@/api/status";
import { count } from "@/ui/format";

/** Above every page and at every width, since a personal dashboard may be open in the next tab. */
export function TeamMark() {
  const team = useTeam();
  if (!team) return null;
  return (
    <p className="flex shrink-0 items-center gap-2 border-b bg-sunken px-4 py-1.5 text-soft text-xs">
      <Users className="size-3.5 text-muted" />
      <span className="flex-1 truncate">
        Shared team strand. You are <span className="font-medium text-ink">{team.member}</span>.
      </span>
      <Link href="/settings" className="link">
        {count(team.members.length, "member")}
      </Link>
    </p>
  );
}
