import type { Schemas } from "@/api/client";
import { ScopesPicker } from "@/memory/scopes";
import { Labelled } from "@/ui/Labelled";
import { Checkbox } from "@/ui/Switch";

type Limits = Schemas["Limits"];

export function LimitsFields({ limits, onChange }: { limits: Limits; onChange: (limits: Limits) => void }) {
  return (
    <Labelled
      label="May reach"
      hint={limits.scopes ? "Only these. Global is out of reach unless it is one of them." : undefined}
    >
      <div className="flex flex-wrap items-center gap-4">
        <ScopesPicker
          value={limits.scopes ?? []}
          onChange={(scopes) => onChange({ ...limits, scopes: scopes.length ? scopes : null })}
        />
        <Checkbox
          label="Read only"
          isOn={!!limits.read_only}
          onChange={(read_only) => onChange({ ...limits, read_only })}
        />
      </div>
    </Labelled>
  );
}
