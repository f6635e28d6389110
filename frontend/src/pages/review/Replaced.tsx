import { keepPreviousData } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { act, announce } from "@/api/actions";
import { api, body, client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Section } from "@/ui/Card";
import { Time } from "@/ui/Time";
import { SIDE_BY_SIDE, Statement } from "./Statement";

const PAGE = 20;
const MOST = 500;

export function Replaced() {
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = api.useQuery(
    "get",
    "/api/v1/review/replaced",
    { params: { query: { limit } } },
    { placeholderData: keepPreviousData },
  );
  if (!data?.total) return <Failure error={error} />;
  return (
    <Section
      title="Replaced lately"
      text="In the last two weeks Helix took these for corrections, without asking. They need no answer."
    >
      <ul className="space-y-4">
        {data.replaced.map((pair) => (
          <li key={pair.older.id + pair.newer.id} className="overflow-hidden rounded-xl border">
            <div className={SIDE_BY_SIDE}>
              <Statement memory={pair.older} against={pair.newer} title="Replaced" />
              <Statement memory={pair.newer} against={pair.older} title="By" />
            </div>
            <div className="flex items-center justify-between gap-2 border-t bg-sunken px-4 py-2.5">
              <Button icon={Undo2} onClick={() => bringBack(pair)}>
                Bring it back, and keep both
              </Button>
              <Time at={pair.since} className="text-muted text-xs" />
            </div>
          </li>
        ))}
      </ul>
      {limit < Math.min(data.total, MOST) && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
    </Section>
  );
}

function bringBack({ older, newer }: Schemas["ReplacementOut"]) {
  const link = { ids: [newer.id], to_id: older.id, relation: "coexists_with" };
  return act(async () => announce("Brought it back", await body(client.POST("/api/v1/memories/link", { body: link }))));
}
