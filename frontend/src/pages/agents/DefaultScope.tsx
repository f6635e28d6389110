import { ScopePicker } from "@/memory/scopes";
import { Labelled } from "@/ui/Labelled";

export function DefaultScope(props: { value: string; onChange: (scope: string) => void }) {
  return (
    <Labelled label="Default scope" hint="HTTP carries no folder, so a call that names no scope goes here.">
      <ScopePicker canCreate none="No default scope" {...props} />
    </Labelled>
  );
}
