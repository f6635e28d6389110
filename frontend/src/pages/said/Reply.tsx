import clsx from "clsx";
import { ThumbsDown } from "lucide-react";
import { Link } from "wouter";
import type { Schemas } from "@/api/client";
import { memoryPath } from "@/memory/paths";
import { scopeLabel } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { Disclosure } from "@/ui/Disclosure";
import { count, memories, moment } from "@/ui/format";
import { Time } from "@/ui/Time";
import { markNotUseful, OCCASIONS, takeBack } from "./occasions";

type Summary = Schemas["ReplySummary"];

const WITHHELD: Record<Schemas["Withheld"], string> = {
  "no-capture": "not kept, since capture is off",
  private: "not kept, as you asked",
  purge: "erased after a teammate's purge",
};

export function Reply({ reply }: { reply: Summary }) {
  const { icon: Icon } = OCCASIONS[reply.occasion];
  const isCode = reply.subject && reply.occasion !== "prompt";
  const facts = [reply.agent, scopeLabel(reply.scope), memories(reply.memories.length), count(reply.tokens, "token")];
  const summary = (
    <>
      <Icon className="text-muted" />
      <span className="min-w-0 flex-1">
        <span className="wrap-anywhere line-clamp-1 font-medium group-open:line-clamp-none">
          <span className={clsx(isCode && "font-mono text-xs")}>{reply.subject || untitled(reply)}</span>
          {reply.withheld && <span className="font-normal text-muted"> · {WITHHELD[reply.withheld]}</span>}
        </span>
        <span className="block text-muted text-xs leading-5">
          {facts.map((fact) => fact.replace(" ", "\u00a0")).join(" · ")}
        </span>
      </span>
      <Time at={reply.at} className="text-muted text-xs" />
    </>
  );
  return (
    <Disclosure summary={summary}>
      {reply.memories.length > 0 && (
        <ul aria-label="Its memories" className="max-h-96 divide-y overflow-y-auto rounded-lg border">
          {reply.memories.map((memory) => (
            <Offered key={memory.id} reply={reply} memory={memory} />
          ))}
        </ul>
      )}
      <p className="text-muted text-xs">
        {reply.is_cut ? "The start of the text" : "The exact text"}, sent {moment(reply.at)}
      </p>
      <Copyable text={reply.text} label="Copy the text" />
    </Disclosure>
  );
}

function untitled({ occasion, by_hook }: Summary): string {
  if (occasion !== "briefing") return OCCASIONS[occasion].title;
  return by_hook ? "Briefing at the start of a conversation" : "Briefing that the agent asked for";
}

function Offered({ reply, memory }: { reply: Summary; memory: Schemas["OfferedMemory"] }) {
  const offer = { reply_id: reply.id, memory_id: memory.id };
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1 px-3 py-1.5">
      <Link href={memoryPath(memory.id)} className="wrap-anywhere line-clamp-2 flex-1 basis-56 hover:text-accent">
        {memory.preview || memory.id}
      </Link>
      {memory.occasion !== reply.occasion && <Badge>{OCCASIONS[memory.occasion].title}</Badge>}
      {memory.is_not_useful && <Badge tone="warn">Not useful</Badge>}
      <Button
        look="quiet"
        icon={memory.is_not_useful ? undefined : ThumbsDown}
        onClick={() =>
          memory.is_not_useful ? takeBack(offer) : markNotUseful(offer, memory.occasion, reply.withheld === "private")
        }
      >
        {memory.is_not_useful ? "Take back" : "Not useful"}
      </Button>
    </li>
  );
}
