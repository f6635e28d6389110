import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { client, type Schemas } from "@/api/client";
import { FormDialog } from "@/ui/Dialog";
import { BudgetFields } from "./BudgetFields";
import { LimitsFields } from "./LimitsFields";

export function LimitsDialog({ agent, onClose }: { agent: Schemas["AgentOut"]; onClose: () => void }) {
  const [limits, setLimits] = useState(agent.limits);
  const [budget, setBudget] = useState<Schemas["BudgetIn"]>(agent.budget);
  const submit = useSubmit(async () => {
    // An untouched budget may be a pattern's, which must go on applying.
    const body = { ...limits, name: agent.name, budget: budget === agent.budget ? null : budget };
    await client.PUT("/api/v1/agents/limits", { body });
    onClose();
  });
  return (
    <FormDialog title={`Limits for ${agent.name}`} action="Save" submit={submit} onClose={onClose}>
      <p className="text-soft">These hold however it connects. A token's own limits can only narrow them.</p>
      <LimitsFields limits={limits} onChange={setLimits} />
      <BudgetFields budget={budget} onChange={setBudget} />
    </FormDialog>
  );
}
