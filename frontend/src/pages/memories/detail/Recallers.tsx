import { api } from "@/api/client";
import { POLLED } from "@/api/live";
import { actorName } from "@/memory/actors";
import { count } from "@/ui/format";
import { Time } from "@/ui/Time";
import { Part } from "./Part";

export function Recallers({ id }: { id: string }) {
  const { data } = api.useQuery(
    "get",
    "/api/v1/activity/memories/{memory_id}",
    { params: { path: { memory_id: id } } },
    POLLED,
  );
  return (
    <Part title="Recalled by">
      {data?.map((recaller) => (
        <li key={recaller.agent} className="flex items-baseline gap-2">
          <span className="flex-1">
            {actorName(recaller.agent)} <span className="text-muted">· {count(recaller.count, "time")}</span>
          </span>
          <Time at={recaller.last_at} className="text-muted text-xs" />
        </li>
      ))}
    </Part>
  );
}
