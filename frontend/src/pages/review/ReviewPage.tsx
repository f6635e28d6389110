import clsx from "clsx";
import { CheckCheck } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api } from "@/api/client";
import { Column, Page } from "@/shell/Page";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { number, words } from "@/ui/format";
import { Kbd } from "@/ui/Kbd";
import { Loaded } from "@/ui/Loaded";
import { Time } from "@/ui/Time";
import { useHotkeys } from "@/ui/useHotkeys";
import { type Question, questionsIn } from "./questions";
import { Statement } from "./Statement";

export default function ReviewPage() {
  const query = api.useQuery("get", "/api/v1/review");
  const waiting = query.data && query.data.conflict_count + query.data.outdated_count;
  return (
    <Page title="Review" note={waiting ? `${number(waiting)} waiting` : ""}>
      <Loaded query={query}>
        {(queue) =>
          waiting ? (
            <Questions questions={questionsIn(queue)} />
          ) : (
            <Empty
              icon={CheckCheck}
              title="Nothing to review"
              text="When two memories may conflict, or the code moves on from one, Helix keeps them and asks you here."
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function Questions({ questions }: { questions: Question[] }) {
  // The cursor holds on to its question, so that one arriving above cannot take a key meant for it.
  const [cursor, setCursor] = useState({ id: questions[0]?.id, index: 0 });
  const found = questions.findIndex((question) => question.id === cursor.id);
  const index = found < 0 ? Math.min(cursor.index, questions.length - 1) : found;
  const current = questions[index];
  if (current && current.id !== cursor.id) setCursor({ id: current.id, index });
  const moveTo = (next: number) => questions[next] && setCursor({ id: questions[next].id, index: next });
  useHotkeys({
    j: () => moveTo(index + 1),
    k: () => moveTo(index - 1),
    ...Object.fromEntries(current?.answers.map(({ key, run }) => [key, run]) ?? []),
  });
  return (
    <Column>
      <div className="space-y-4">
        <p className="flex items-center gap-1.5 text-muted">
          <Kbd keys="J K" spoken /> moves between them. Every answer can be undone.
        </p>
        {questions.map((question, position) => (
          <QuestionCard
            key={question.id}
            question={question}
            isCurrent={position === index}
            onFocus={() => moveTo(position)}
          />
        ))}
      </div>
    </Column>
  );
}

function QuestionCard({
  question,
  isCurrent,
  onFocus,
}: {
  question: Question;
  isCurrent: boolean;
  onFocus: () => void;
}) {
  const card = useRef<HTMLElement>(null);
  const [first, second] = question.memories;
  useEffect(() => {
    if (isCurrent) card.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <article
      ref={card}
      aria-current={isCurrent}
      onFocus={onFocus}
      className={clsx(
        "scroll-my-14 overflow-hidden rounded-xl border",
        isCurrent && "border-accent/70 ring-3 ring-accent/10",
      )}
    >
      <header className="flex items-start gap-2.5 border-b px-4 py-2.5">
        <Badge tone={second ? "bad" : "warn"}>{second ? "Conflict" : "Outdated"}</Badge>
        <h2 className="wrap-anywhere flex-1 text-soft">{question.reason}</h2>
        <Time at={question.since} className="text-muted text-xs leading-5" />
      </header>
      <div className="grid auto-cols-fr max-sm:divide-y sm:grid-flow-col sm:divide-x">
        <Statement memory={first} against={second} title={second && "Older"} />
        {second && <Statement memory={second} against={first} title="Newer" />}
      </div>
      <footer className="flex flex-wrap gap-2 border-t bg-sunken px-4 py-2.5">
        {question.answers.map(({ label, key, run }) => (
          <Button key={key} onClick={run} aria-keyshortcuts={key}>
            {label}
            {isCurrent && <Kbd keys={words(key)} />}
          </Button>
        ))}
      </footer>
    </article>
  );
}
