import { Unlink } from "lucide-react";
import { act, announce } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { relationName } from "@/memory/relations";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { words } from "@/ui/format";
import { Part } from "./Part";

type Link = Schemas["LinkOut"];

export function Links({ id, links, onOpen }: { id: string; links: Link[]; onOpen: (id: string) => void }) {
  return (
    <Part title="Links">
      {links.map((link, index) => (
        <li key={index} className="flex items-center gap-2">
          <button
            type="button"
            onClick={() => onOpen(link.id)}
            className="min-w-0 flex-1 rounded text-left hover:text-accent"
          >
            <span className="block text-muted text-xs">{relationName(link.relation, link.is_outgoing)}</span>
            <span className="wrap-anywhere line-clamp-3">{link.content}</span>
          </button>
          {link.status !== "active" && <Badge>{words(link.status)}</Badge>}
          <IconButton label="Remove the link" icon={Unlink} onClick={() => unlink(id, link)} />
        </li>
      ))}
    </Part>
  );
}

function unlink(id: string, link: Link) {
  const [from_id, to_id] = link.is_outgoing ? [id, link.id] : [link.id, id];
  const reply = client.POST("/api/v1/memories/unrelate", { body: { from_id, to_id, relation: link.relation } });
  return act(async () => announce("Removed the link", await body(reply)));
}
