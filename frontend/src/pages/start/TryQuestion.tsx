import { useState } from "react";
import { Link } from "wouter";
import { MemoryLine } from "@/memory/MemoryLine";
import { memoryPath } from "@/memory/paths";
import { useMatches } from "@/memory/useMatches";
import { Failure } from "@/ui/Callout";
import { Rows } from "@/ui/Card";

const SHOWN = 3;

export function TryQuestion() {
  const [question, setQuestion] = useState("");
  const { memories, error, isSearching } = useMatches(question, "*");
  return (
    <>
      <input
        aria-label="Question"
        placeholder="How do we run the tests?"
        value={question}
        onChange={(event) => setQuestion(event.target.value)}
        className="control"
      />
      <Failure error={error} />
      {question.trim() && !error && (
        <Rows empty={isSearching ? "Searching…" : "Helix knows nothing about that yet."}>
          {memories.slice(0, SHOWN).map((memory) => (
            <li key={memory.id}>
              <Link href={memoryPath(memory.id)} className="flex h-9 items-center gap-2.5 px-3 hover:bg-hover">
                <MemoryLine memory={memory} />
              </Link>
            </li>
          ))}
        </Rows>
      )}
    </>
  );
}
