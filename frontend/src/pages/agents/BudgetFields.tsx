import type { Schemas } from "@/api/client";
import { Field } from "@/ui/Field";
import { Labelled } from "@/ui/Labelled";
import { Segments } from "@/ui/Segments";

type Budget = Schemas["BudgetIn"];

export const TIERS = { A: "Full", B: "Trimmed", C: "Minimal" };

export function BudgetFields({ budget, onChange }: { budget: Budget; onChange: (budget: Budget) => void }) {
  return (
    <div className="flex flex-wrap gap-4">
      <Labelled label="Detail of a recall">
        <Segments
          label="Detail of a recall"
          value={budget.tier ?? "A"}
          options={TIERS}
          onChange={(tier) => onChange({ ...budget, tier, tokens: null })}
        />
      </Labelled>
      <Field
        label="Tokens a recall"
        type="number"
        placeholder="The tier's own"
        value={budget.tokens ?? ""}
        onChange={(tokens) => onChange({ ...budget, tokens: tokens ? Number(tokens) : null })}
      />
    </div>
  );
}
