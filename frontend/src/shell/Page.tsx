import clsx from "clsx";
import { Menu } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/Button";
import { useOverlay } from "./overlays";

type Props = { title: string; note?: string; actions?: ReactNode; children: ReactNode };

export function Page({ title, note, actions, children }: Props) {
  const open = useOverlay();
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <title>{`${title} · Helix`}</title>
      <header className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
        <IconButton label="Menu" icon={Menu} onClick={() => open("menu")} className="-ml-1.5 md:hidden" />
        <h1 className="whitespace-nowrap font-semibold text-[14px]">{title}</h1>
        <span className="truncate text-muted tabular-nums">{note}</span>
        <div className="ml-auto flex items-center gap-2">{actions}</div>
      </header>
      {children}
    </div>
  );
}

/** The scrolling body of a page that reads as a document. */
export function Column({ wide, children }: { wide?: boolean; children: ReactNode }) {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto outline-none" tabIndex={0}>
      <div className={clsx("mx-auto space-y-9 px-4 py-6 md:px-8 md:py-8", wide ? "max-w-6xl" : "max-w-4xl")}>
        {children}
      </div>
    </div>
  );
}

export function Toolbar({ children }: { children: ReactNode }) {
  return <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-4 py-2">{children}</div>;
}
