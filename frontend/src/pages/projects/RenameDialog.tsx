import { useState } from "react";
import { announce, useSubmit } from "@/api/actions";
import { body, client } from "@/api/client";
import { projectScope, scopeLabel } from "@/memory/scopes";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";

export function RenameDialog({ scope, onClose }: { scope: string; onClose: () => void }) {
  const [name, setName] = useState(scopeLabel(scope));
  const submit = useSubmit(async () => {
    announce(
      "Renamed the project",
      await body(client.POST("/api/v1/scopes/rename", { body: { scope, name: projectScope(name) } })),
    );
    onClose();
  });
  return (
    <FormDialog
      title={`Rename ${scopeLabel(scope)}`}
      action="Rename"
      submit={submit}
      disabled={projectScope(name) === scope}
      onClose={onClose}
    >
      <Field
        label="Name"
        required
        value={name}
        onChange={setName}
        hint="Agents that work in its repository follow the new name."
      />
    </FormDialog>
  );
}
