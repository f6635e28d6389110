import { CheckCheck } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { Column, Page } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { number } from "@/ui/format";
import { Kbd } from "@/ui/Kbd";
import { Loaded } from "@/ui/Loaded";
import { useHotkeys } from "@/ui/useHotkeys";
import { QuestionCard } from "./QuestionCard";
import { keepBothInAll, type Question, questionsIn } from "./questions";
import { Replaced } from "./Replaced";

export default function ReviewPage() {
  const query = api.useQuery("get", "/api/v1/review");
  const { data } = query;
  const waiting = data ? data.conflict_count + data.outdated_count : 0;
  const keepAll = data && data.conflict_count > 1 && (
    <Button onClick={() => keepBothInAll(data)}>Keep both in all {number(data.conflict_count)}</Button>
  );
  return (
    <Page title="Review" note={waiting ? `${number(waiting)} waiting` : ""} actions={keepAll}>
      <Loaded query={query}>
        {(queue) => (
          <Column>
            {waiting ? (
              <Questions questions={questionsIn(queue)} total={waiting} />
            ) : (
              <Empty
                icon={CheckCheck}
                title="Nothing to review"
                text="When two memories may conflict, or the code moves on from one, Helix keeps them and asks you here."
              />
            )}
            <Replaced />
          </Column>
        )}
      </Loaded>
    </Page>
  );
}

function Questions({ questions, total }: { questions: Question[]; total: number }) {
  // The cursor holds on to its question, so that one arriving above cannot take a key meant for it.
  const [cursor, setCursor] = useState({ id: questions[0]?.id, index: 0 });
  const found = questions.findIndex((question) => question.id === cursor.id);
  const index = found < 0 ? Math.min(cursor.index, questions.length - 1) : found;
  const current = questions[index];
  if (current && current.id !== cursor.id) setCursor({ id: current.id, index });
  const moveTo = (next: number) => questions[next] && setCursor({ id: questions[next].id, index: next });
  const step = (next: number) => {
    moveTo(next);
    document.getElementById(questions[next]?.id ?? "")?.scrollIntoView({ block: "nearest" });
  };
  useHotkeys({
    j: () => step(index + 1),
    k: () => step(index - 1),
    ...Object.fromEntries(current?.answers.map(({ key, run }) => [key, run]) ?? []),
  });
  return (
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
      {total > questions.length && (
        <p className="text-muted">{number(total - questions.length)} more appear as you answer these.</p>
      )}
    </div>
  );
}
