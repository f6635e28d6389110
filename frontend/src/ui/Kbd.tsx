export const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Keys separated by spaces. They only hint, so they stay out of a control's name. */
export function Kbd({ keys, spoken }: { keys: string; spoken?: boolean }) {
  return (
    <span aria-hidden={!spoken} className="inline-flex shrink-0 gap-0.5">
      {keys.split(" ").map((key, index) => (
        <kbd
          key={index}
          className="h-[18px] min-w-[18px] rounded border border-edge bg-surface px-1 text-center font-normal font-sans text-[11px] text-muted leading-4"
        >
          {key}
        </kbd>
      ))}
    </span>
  );
}
