import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "@/api/client";
import { MemoryLine } from "@/memory/MemoryLine";
import { memoryPath } from "@/memory/paths";
import { Callout, Failure } from "@/ui/Callout";
import { Rows } from "@/ui/Card";
import { useDebounced } from "@/ui/useDebounced";

const SHOWN = 3;

export function TryQuestion() {
  const [question, setQuestion] = useState("");
  const query = useDebounced(question.trim());
  // The search that an agent gets, with its notice, and not the list's search as you type.
  const { data, error, isFetching } = api.useQuery(
    "post",
    "/api/v1/search",
    { body: { query, scope: "*", k: SHOWN } },
    { enabled: query !== "", placeholderData: keepPreviousData },
  );
  const { memories = [], notice = "" } = (query && data) || {};
  const isSearching = isFetching || query !== question.trim();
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
      {question.trim() && !error && memories.length > 0 && notice && <Callout tone="warn">{notice}</Callout>}
      {question.trim() && !error && (
        <Rows empty={isSearching ? "Searching…" : "Helix knows nothing about that yet."}>
          {memories.map((memory) => (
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
