import clsx from "clsx";
import { Link } from "wouter";
import type { Schemas } from "@/api/client";
import { Marks } from "@/memory/Marks";
import { withoutFences } from "@/memory/MemoryBody";
import { memoryPath } from "@/memory/paths";
import { TypeIcon } from "@/memory/types";
import { Badge } from "@/ui/Badge";
import { Rows, Section } from "@/ui/Card";
import { Copyable } from "@/ui/Copyable";
import { number } from "@/ui/format";
import { Progress } from "@/ui/Progress";
import { ScoreParts } from "./ScoreParts";

export function Rehearsal({ rehearsal }: { rehearsal: Schemas["RehearsalOut"] }) {
  const { memories, reply, tokens, budget_tokens, tier } = rehearsal;
  const sent = memories.filter((memory) => memory.fate !== "cut").length;
  const best = Math.max(...memories.map((memory) => memory.score?.total ?? 0));
  return (
    <div className="grid items-start gap-8 lg:grid-cols-[3fr_2fr]">
      <Section title="Candidates" text={`${sent} sent, ${memories.length - sent} cut by the budget`}>
        <Rows empty="Nothing in this scope matches.">
          {memories.map((memory) => (
            <li
              key={memory.id}
              className={clsx("flex gap-3 px-4 py-3", memory.fate === "cut" && "bg-sunken text-muted")}
            >
              <span className="mt-0.5">
                <TypeIcon type={memory.type} />
              </span>
              <div className="min-w-0 flex-1 space-y-2">
                <div className="flex items-start gap-2">
                  <Link href={memoryPath(memory.id)} className="wrap-anywhere line-clamp-3 flex-1 hover:text-accent">
                    {withoutFences(memory.content)}
                  </Link>
                  <Marks memory={memory} />
                  {memory.fate !== "sent" && <Badge tone="warn">{memory.fate === "cut" ? "Cut" : "Shortened"}</Badge>}
                </div>
                {memory.score && <ScoreParts score={memory.score} best={best} />}
              </div>
            </li>
          ))}
        </Rows>
      </Section>
      <Section title="The exact reply" text={`${number(tokens)} of ${number(budget_tokens)} tokens, at tier ${tier}`}>
        <Progress label="Budget used" fraction={tokens / budget_tokens} />
        <Copyable text={reply} label="Copy the reply" />
      </Section>
    </div>
  );
}
