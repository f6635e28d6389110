import type { Schemas } from "@/api/client";
import { Badge } from "@/ui/Badge";

export function AuthorName({ author }: { author: Schemas["Author"] }) {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      {author.is_own ? "You" : author.name}
      <span className="font-mono font-normal text-soft text-xs">{author.fingerprint}</span>
      {!author.is_own && !author.is_trusted && <Badge tone="warn">Not trusted yet</Badge>}
    </span>
  );
}
