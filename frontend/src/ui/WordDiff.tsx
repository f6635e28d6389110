import { diffArrays } from "diff";
import { useMemo } from "react";

const MAX_EDITS = 600;
// Names such as `eu-west-1` stay whole. Scripts that have no spaces are compared by character.
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}_]+(?:[-./][\p{L}\p{N}_]+)*|\s+|./gsu;

type Props = { before: string; after: string; onlyAfter?: boolean };

/** Both texts in one, or only the second with the words that the first lacks marked. */
export function WordDiff({ before, after, onlyAfter }: Props) {
  const parts = useMemo(() => compare(before, after), [before, after]);
  return (
    <p className="prose-text">
      {parts.map(({ value, added, removed }, index) => {
        const text = value.join("");
        if (!added && !removed) return text;
        if (onlyAfter)
          return (
            added && (
              <mark key={index} className="rounded-sm bg-warn-wash px-0.5 text-warn">
                {text}
              </mark>
            )
          );
        if (added)
          return (
            <ins key={index} className="rounded-sm bg-good-wash px-0.5 text-good no-underline">
              {text}
            </ins>
          );
        return (
          <del key={index} className="mr-0.5 rounded-sm bg-bad-wash px-0.5 text-bad">
            {text}
          </del>
        );
      })}
    </p>
  );
}

function compare(before: string, after: string) {
  const wholly = [
    { value: [before], removed: true, added: false },
    { value: [after], removed: false, added: true },
  ];
  return (
    diffArrays<string>(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { maxEditLength: MAX_EDITS }) ?? wholly
  );
}
