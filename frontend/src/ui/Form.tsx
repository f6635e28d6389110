import type { KeyboardEvent, ReactNode } from "react";

/** Also submits on Ctrl or ⌘ with Enter, which works from a text area. */
export function Form({ onSubmit, ...rest }: { onSubmit: () => void; className?: string; children: ReactNode }) {
  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.requestSubmit();
  };
  return (
    <form
      {...rest}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}
