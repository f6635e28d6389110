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
    await client.PUT("/api/v1/agents/limits", { body: { ...limits, name: agent.name } });
    if (budget !== agent.budget) await client.PUT("/api/v1/agents/budgets", { body: { ...budget, name: agent.name } });
    onClose();
  });
  return (
    <FormDialog title={`Limits for ${agent.name}`} action="Save" submit={submit} onClose={onClose}>
      <LimitsFields limits={limits} onChange={setLimits} />
      <BudgetFields budget={budget} onChange={setBudget} />
    </FormDialog>
  );
}
