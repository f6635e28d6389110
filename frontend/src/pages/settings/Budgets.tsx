import { Plus } from "lucide-react";
import { useState } from "react";
import { act, offerUndo, useSubmit } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { BudgetFields, TIERS } from "../agents/BudgetFields";

const EVERYONE = "*";

export function Budgets() {
  const query = api.useQuery("get", "/api/v1/memory/context-budgets");
  const { dialog, show, close } = useDialog();
  const edit = (budget: Schemas["BudgetIn"]) => show(<BudgetDialog given={budget} onClose={close} />);
  return (
    <Section
      title="Budgets"
      text="How much an agent gets from a recall when it does not say."
      actions={
        <Button icon={Plus} onClick={() => edit({ name: "" })}>
          Add
        </Button>
      }
    >
      <Loaded query={query}>
        {({ budgets, fallback }) => (
          <Rows>
            {[...budgets.filter(({ name, is_set }) => is_set && name !== EVERYONE), fallback].map(
              ({ name, tier, budget_tokens, k, is_set }) => (
                <Row
                  key={name}
                  title={name === EVERYONE ? "Any other agent" : name}
                  detail={`${TIERS[tier]} · ${number(budget_tokens)} tokens · ${count(k, "result")}`}
                >
                  {is_set && <Button onClick={() => reset({ name, tier, tokens: budget_tokens })}>Reset</Button>}
                  <Button onClick={() => edit({ name, tier, tokens: budget_tokens })}>Change</Button>
                </Row>
              ),
            )}
          </Rows>
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}

function reset(budget: Schemas["BudgetIn"]) {
  return act(async () => {
    await client.DELETE("/api/v1/agents/budgets", { params: { query: { name: budget.name } } });
    offerUndo("The budget is reset", () => client.PUT("/api/v1/agents/budgets", { body: budget }));
  });
}

function BudgetDialog({ given, onClose }: { given: Schemas["BudgetIn"]; onClose: () => void }) {
  const [budget, setBudget] = useState(given);
  const submit = useSubmit(() => client.PUT("/api/v1/agents/budgets", { body: budget }).then(onClose));
  return (
    <FormDialog title="Budget" action="Save" submit={submit} onClose={onClose}>
      <Field
        label="Agent"
        required
        disabled={!!given.name}
        value={budget.name}
        onChange={(name) => setBudget({ ...budget, name })}
        hint="A name, a pattern such as `local-*`, or `*` for all."
      />
      <BudgetFields budget={budget} onChange={setBudget} />
    </FormDialog>
  );
}
