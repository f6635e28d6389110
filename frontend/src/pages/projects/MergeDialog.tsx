import { useState } from "react";
import { announce, useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { scopeLabel, useScopeChoices } from "@/memory/scopes";
import { FormDialog } from "@/ui/Dialog";
import { memories } from "@/ui/format";
import { Picker } from "@/ui/Picker";

export function MergeDialog({ project, onClose }: { project: Schemas["ScopeOut"]; onClose: () => void }) {
  const [into, setInto] = useState("");
  const others = useScopeChoices().filter(({ value }) => value !== "global" && value !== project.name);
  const submit = useSubmit(async () => {
    announce(
      "Merged the projects",
      await body(client.POST("/api/v1/scopes/merge", { body: { scope: project.name, into } })),
    );
    onClose();
  });
  return (
    <FormDialog
      title={`Merge ${scopeLabel(project.name)}`}
      action="Merge"
      submit={submit}
      disabled={!into}
      onClose={onClose}
    >
      <p className="text-soft">
        This moves {memories(project.memories)}. The old name and its repository lead to the other project from then on.
      </p>
      <Picker label="Into" choices={others} chosen={into ? [into] : []} onChoose={setInto} />
    </FormDialog>
  );
}
