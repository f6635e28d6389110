/** One of Helix's own messages, with its `commands` set as code. Never for a memory's text. */
export function Sentence({ text }: { text: string }) {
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
