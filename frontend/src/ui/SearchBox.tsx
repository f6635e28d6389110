import { Search } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { Kbd } from "./Kbd";
import { useHotkeys } from "./useHotkeys";

type Props = { label: string; value: string; onChange: (value: string) => void; onEnter?: () => void };

/** `/` focuses it. Enter, the down arrow and Escape hand the keyboard back to the page. */
export function SearchBox({ label, value, onChange, onEnter }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => input.current?.select();
  useHotkeys({ "/": focus, "Shift+/": focus }); // Some layouts need Shift to type it.
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.nativeEvent.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.currentTarget.blur();
    if (event.key !== "Escape") onEnter?.();
  };
  return (
    <label className="group mr-2 flex h-7 min-w-0 flex-1 basis-full items-center gap-2 sm:basis-44">
      <Search className="text-muted group-focus-within:text-accent" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={`${label}…`}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
        spellCheck={false}
        className="h-full min-w-0 flex-1 outline-none [&::-webkit-search-cancel-button]:hidden"
      />
      <span className="hidden group-focus-within:invisible sm:flex">
        <Kbd keys="/" />
      </span>
    </label>
  );
}
