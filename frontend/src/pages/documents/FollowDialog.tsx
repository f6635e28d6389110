import { useState } from "react";
import type { Schemas } from "@/api/client";
import { useTask } from "@/api/useTask";
import { ScopePicker } from "@/memory/scopes";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Progress } from "@/ui/Progress";
import { announceFollowing, startFollowing } from "./following";

export function FollowDialog({ scope: shown, onClose }: { scope: string; onClose: () => void }) {
  const [path, setPath] = useState("");
  const [scope, setScope] = useState(shown);
  const task = useTask<Schemas["PassageCount"]>(
    () => startFollowing(path.trim(), scope),
    (result) => {
      announceFollowing(path.split(/[/\\]/).findLast(Boolean) ?? path, result);
      onClose();
    },
  );
  return (
    <FormDialog title="Follow a file" action="Follow" submit={task} disabled={!path.trim()} onClose={onClose}>
      <Field
        label="Full path"
        placeholder="~/code/my-project/docs/design.md"
        hint="A document, a folder of them, or a repository. Its passages are kept equal to it from then on."
        value={path}
        onChange={setPath}
      />
      <ScopePicker canCreate none="Detect the scope" value={scope} onChange={setScope} />
      {task.isPending && <Progress label="Reading" fraction={task.fraction} />}
    </FormDialog>
  );
}
