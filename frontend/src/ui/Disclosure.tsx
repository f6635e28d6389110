import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** A list item that opens. Its body is rendered, and so fetched, only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex min-h-10 list-none items-center gap-2.5 px-3 py-2 hover:bg-hover/60">
          <ChevronRight className={clsx("size-3.5 text-muted transition-transform", isOpen && "rotate-90")} />
          {summary}
        </summary>
        {isOpen && <div className="space-y-3 px-4 pt-1 pb-4 sm:pl-9">{children}</div>}
      </details>
    </li>
  );
}
