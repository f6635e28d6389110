import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";

const MAX_EDITS = 600;

type Props = { before: string; after: string; side?: "before" | "after" };

/** Both texts in one, or one `side` alone with the words that the other lacks marked. */
export function WordDiff({ before, after, side }: Props) {
  const parts = useMemo(
    () =>
      diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  return (
    <p className="prose-text">
      {parts.map(({ value, added, removed }, index) => {
        if (!added && !removed) return value;
        if (side) {
          const isShown = side === "after" ? added : removed;
          return (
            isShown && (
              <mark key={index} className="rounded-sm bg-warn-wash text-warn">
                {value}
              </mark>
            )
          );
        }
        return added ? (
          <ins key={index} className="rounded-sm bg-good-wash text-good no-underline">
            {value}
          </ins>
        ) : (
          <del key={index} className="rounded-sm bg-bad-wash text-bad">
            {value}
          </del>
        );
      })}
    </p>
  );
}
