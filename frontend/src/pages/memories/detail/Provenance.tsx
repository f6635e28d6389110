import { Bot, UserRound } from "lucide-react";
import type { Schemas } from "@/api/client";
import { actorName, OWNER } from "@/memory/actors";
import { Time } from "@/ui/Time";
import { Part } from "./Part";

export function Provenance({ origins }: { origins: Schemas["OriginOut"][] }) {
  return (
    <Part title="Where it came from">
      {origins.map(({ source, agent, by_user, extractor, said_at, member }, index) => (
        <li key={index} className="flex gap-2.5">
          {by_user ? <UserRound className="mt-0.5 text-muted" /> : <Bot className="mt-0.5 text-muted" />}
          <div className="wrap-anywhere min-w-0 flex-1">
            {source !== OWNER ? source : by_user || agent === OWNER ? member || "You" : actorName(agent, member)}
            {member && source !== OWNER && <span className="text-muted"> · {member}</span>}
            <p className="text-muted text-xs">
              {by_user ? `${member ? "Their" : "Your"} own words` : "Inferred"}
              {agent !== source && ` · stored by ${actorName(agent, member)}`} · {extractor}
            </p>
          </div>
          <Time at={said_at} className="text-muted text-xs leading-5" />
        </li>
      ))}
    </Part>
  );
}
