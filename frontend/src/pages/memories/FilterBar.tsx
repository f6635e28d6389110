import clsx from "clsx";
import { FileText, Pin, X } from "lucide-react";
import { api } from "@/api/client";
import { OWNER } from "@/memory/actors";
import { ScopePicker } from "@/memory/scopes";
import { type Memory, TYPE_CHOICES } from "@/memory/types";
import { Toolbar } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { words } from "@/ui/format";
import { Picker, toggled } from "@/ui/Picker";
import { SearchBox } from "@/ui/SearchBox";
import { Segments } from "@/ui/Segments";
import { type Filters, KINDS, type Kind } from "./useMemoryList";

const STATUSES = [
  { value: "", label: "Active" },
  ...["superseded", "archived", "forgotten"].map((value) => ({ value, label: words(value) })),
  { value: "any", label: "Any status" },
];

type Props = {
  filters: Filters;
  kind: Kind;
  rows: Memory[];
  onChange: (changes: Partial<Filters>) => void;
  onClear?: () => void;
  onLeave: () => void;
};

export function FilterBar({ filters, kind, rows, onChange, onClear, onLeave }: Props) {
  const agents = api.useQuery("get", "/api/v1/agents").data?.map((agent) => agent.name) ?? [];
  const types = filters.type.split(",").filter(Boolean);
  const toggleType = (type: string) => onChange({ type: toggled(types, type).join(",") });
  const byName = (filter: "source" | "agent", names: string[]) => (
    <Picker
      isFilter
      label={words(filter)}
      choices={[{ value: "", label: `Any ${filter}` }, ...[...new Set(names)].sort().map(named)]}
      chosen={[filters[filter]]}
      onChoose={(value) => onChange({ [filter]: value })}
      fromTyped={named}
    />
  );
  return (
    <Toolbar>
      <SearchBox label="Search memories" value={filters.q} onChange={(q) => onChange({ q })} onEnter={onLeave} />
      <Segments
        label="Kind"
        value={kind}
        options={KINDS}
        onChange={(next) => onChange({ kind: next, path: next === "reference" ? filters.path : "" })}
      />
      <div className="flex max-w-full gap-1.5 overflow-x-auto [scrollbar-width:none]">
        {filters.path && (
          <button
            type="button"
            aria-label={`Stop filtering by ${filters.path}`}
            title={filters.path}
            onClick={() => onChange({ path: "", kind })}
            className="inline-flex h-7 max-w-56 shrink-0 items-center gap-1.5 rounded-md border border-accent/30 bg-accent-wash px-2 text-accent"
          >
            <FileText className="size-3.5" />
            <span className="truncate">{filters.path}</span>
            <X className="size-3 opacity-70" />
          </button>
        )}
        <ScopePicker isFilter none="Every scope" value={filters.scope} onChange={(scope) => onChange({ scope })} />
        <Picker isFilter multiple label="Type" choices={TYPE_CHOICES} chosen={types} onChoose={toggleType} />
        {byName(
          "source",
          rows.map((row) => row.source),
        )}
        {byName("agent", [OWNER, ...agents])}
        <Picker
          isFilter
          label="Status"
          choices={STATUSES}
          chosen={[filters.status]}
          onChoose={(status) => onChange({ status })}
        />
        <button
          type="button"
          aria-label="Only pinned"
          title="Only pinned"
          aria-pressed={!!filters.pinned}
          onClick={() => onChange({ pinned: filters.pinned ? "" : "true" })}
          className={clsx(
            "grid size-7 shrink-0 place-items-center rounded-md border",
            filters.pinned
              ? "border-accent/30 bg-accent-wash text-accent"
              : "border-edge border-dashed text-muted hover:bg-hover",
          )}
        >
          <Pin className="size-3.5" />
        </button>
        {onClear && (
          <Button look="quiet" onClick={onClear}>
            Clear
          </Button>
        )}
      </div>
    </Toolbar>
  );
}

function named(name: string) {
  return { value: name, label: name };
}
