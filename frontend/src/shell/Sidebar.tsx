import clsx from "clsx";
import { Keyboard, Moon, Search, Sun } from "lucide-react";
import { Link, useLocation } from "wouter";
import { api } from "@/api/client";
import { useOutage, useStatus } from "@/api/status";
import { IconButton } from "@/ui/Button";
import { number } from "@/ui/format";
import { Kbd, MOD } from "@/ui/Kbd";
import { Logo } from "./Logo";
import { useOverlay } from "./overlays";
import { PAGES } from "./pages";
import { setTheme, useTheme } from "./theme";

export function Sidebar({ isConnected }: { isConnected: boolean }) {
  const open = useOverlay();
  const [location] = useLocation();
  const { isDark } = useTheme();
  const status = useStatus().data;
  const outage = useOutage();
  const isLive = isConnected && !outage;
  const review = api.useQuery("get", "/api/v1/review", { params: { query: { limit: 0 } } }).data;
  const counts: Record<string, number | null | undefined> = {
    "/memories": status?.notes, // What the page opens on.
    "/review": review && review.conflict_count + review.outdated_count,
  };
  const activity = status?.pending ? `Working on ${number(status.pending)}` : "Live";
  return (
    <nav aria-label="Pages" className="flex h-full flex-col overflow-y-auto p-2">
      <Link href="/" onClick={() => open(null)} className="flex h-12 shrink-0 items-center rounded-md px-2">
        <Logo />
      </Link>
      <button
        type="button"
        onClick={() => open("palette")}
        className="mb-3 flex h-8 shrink-0 items-center gap-2 rounded-md border bg-surface px-2 text-muted shadow-xs hover:text-ink"
      >
        <Search />
        <span className="flex-1 text-left">Jump to…</span>
        <Kbd keys={`${MOD} K`} />
      </button>
      {PAGES.map(({ path, title, icon: Icon, group }, index) => (
        <div key={path}>
          {group && group !== PAGES[index - 1]?.group && (
            <p className="mt-4 mb-1 px-2 font-medium text-muted text-xs">{group}</p>
          )}
          <Link
            href={path}
            onClick={() => open(null)}
            aria-current={location === path ? "page" : undefined}
            className="mb-px flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-soft hover:bg-chosen/60 aria-[current]:bg-chosen aria-[current]:text-ink"
          >
            <Icon className={location === path ? "text-accent" : "text-muted"} />
            <span className="flex-1">{title}</span>
            {!!counts[path] && (
              <span className="font-normal text-muted text-xs tabular-nums">{number(counts[path])}</span>
            )}
          </Link>
        </div>
      ))}
      <div className="mt-auto flex items-center gap-0.5 pt-4 pl-2.5 text-muted text-xs">
        <span className={clsx("mr-1.5 size-1.5 rounded-full", isLive ? "bg-good" : "bg-warn")} />
        <span className="flex-1 truncate">{isLive ? activity : "Reconnecting…"}</span>
        <IconButton label="Keyboard shortcuts" hotkey="?" icon={Keyboard} onClick={() => open("shortcuts")} />
        <IconButton
          label={isDark ? "Use the light theme" : "Use the dark theme"}
          icon={isDark ? Sun : Moon}
          onClick={() => setTheme(isDark ? "light" : "dark")}
        />
      </div>
    </nav>
  );
}
