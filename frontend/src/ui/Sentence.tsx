import { createContext, use } from "react";
import { Link } from "wouter";
import { forTheBrowser, PLACE_MARK, pathOf } from "./advice";

/** Keeps advice as the daemon gave it: for an agent's own words, and where no page can be reached. */
export const Verbatim = createContext(false);

/** One of Helix's own messages, with its advice linked and its `commands` set as code. Never for a memory's text. */
export function Sentence({ text }: { text: string }) {
  return (use(Verbatim) ? text : forTheBrowser(text)).split(PLACE_MARK).map((part, index) =>
    index % 2 ? (
      <Link key={index} href={pathOf(part)} className="whitespace-nowrap font-medium underline underline-offset-2">
        {part}
      </Link>
    ) : (
      <WithCode key={index} text={part} />
    ),
  );
}

function WithCode({ text }: { text: string }) {
  return text.split("`").map((part, index) =>
    index % 2 ? (
      <code key={index} className="wrap-anywhere rounded bg-ink/6 px-1 py-px font-mono text-[0.92em]">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
