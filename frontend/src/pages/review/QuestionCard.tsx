import clsx from "clsx";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { words } from "@/ui/format";
import { Kbd } from "@/ui/Kbd";
import { Time } from "@/ui/Time";
import type { Question } from "./questions";
import { SIDE_BY_SIDE, Statement } from "./Statement";

type Props = { question: Question; isCurrent: boolean; onFocus: () => void };

/** A press on an answer makes its card the current one. Nothing may move then, or the release would miss the button. */
export function QuestionCard({ question, isCurrent, onFocus }: Props) {
  const [first, second] = question.memories;
  const titles = first.path || second?.path ? ["Note", "Note"] : ["Older", "Newer"];
  return (
    <article
      id={question.id}
      aria-current={isCurrent}
      onFocus={onFocus}
      className={clsx(
        "scroll-my-14 overflow-hidden rounded-xl border",
        isCurrent && "border-accent/70 ring-3 ring-accent/10",
      )}
    >
      <header className="flex items-start gap-2.5 border-b px-4 py-2.5">
        <Badge tone={question.badge.tone}>{question.badge.label}</Badge>
        <h2 className="wrap-anywhere flex-1 text-soft">{question.reason}</h2>
        <Time at={question.since} className="text-muted text-xs leading-5" />
      </header>
      <div className={SIDE_BY_SIDE}>
        <Statement memory={first} against={second} title={second && titles[0]} />
        {second && <Statement memory={second} against={first} title={titles[1]} />}
      </div>
      <footer className="flex flex-wrap gap-2 border-t bg-sunken px-4 py-2.5">
        {question.answers.map(({ label, key, run }) => (
          <Button key={key} onClick={run} aria-keyshortcuts={isCurrent ? key : undefined}>
            {label}
            <span className={clsx("flex", !isCurrent && "opacity-35")}>
              <Kbd keys={words(key)} />
            </span>
          </Button>
        ))}
      </footer>
    </article>
  );
}
