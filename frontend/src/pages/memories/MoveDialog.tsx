import { edit } from "@/memory/curate";
import { newProject, useScopeChoices } from "@/memory/scopes";
import { Choices } from "@/ui/Choices";
import { Dialog } from "@/ui/Dialog";
import { memories } from "@/ui/format";

type Props = { ids: string[]; onChange: () => void; onClose: () => void };

export function MoveDialog({ ids, onChange, onClose }: Props) {
  const move = (scope: string) => {
    onClose();
    onChange();
    void edit(ids, { scope }, "Moved");
  };
  return (
    <Dialog title={`Move ${memories(ids.length)}`} onClose={onClose}>
      <div className="rounded-lg border">
        <Choices
          label="Pick a scope, or name a new project"
          choices={useScopeChoices()}
          onChoose={move}
          fromTyped={newProject}
        />
      </div>
    </Dialog>
  );
}
