import { useEffect, useRef } from "react";
import { tinykeys } from "tinykeys";

const TYPING = "input:not([type=checkbox]), textarea, select";

/** Shortcuts in tinykeys' notation. They rest while the user types or a dialog is open. */
export function useHotkeys(bindings: Record<string, () => unknown>): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  const names = Object.keys(bindings).join("\n");
  useEffect(() => {
    const handler = (name: string) => (event: KeyboardEvent) => {
      const target = event.target as Element;
      if (event.defaultPrevented || target.matches(TYPING) || document.querySelector("[role=dialog]")) return;
      if (event.key === "Enter" && target.matches("a, button, summary")) return;
      event.preventDefault();
      latest.current[name]?.();
    };
    // Sequences listen first, so that the second key of `g p` is not also taken for `p`.
    const removers = names
      .split("\n")
      .map((name) => tinykeys(window, { [name]: handler(name) }, { capture: name.includes(" ") }));
    return () => {
      for (const remove of removers) remove();
    };
  }, [names]);
}
