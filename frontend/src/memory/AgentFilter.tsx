import { Picker } from "@/ui/Picker";

type Props = { agents: string[] | undefined; value: string; onChange: (agent: string) => void };

export function AgentFilter({ agents = [], value, onChange }: Props) {
  const choices = [{ value: "", label: "Any agent" }, ...agents.map((name) => ({ value: name, label: name }))];
  return <Picker isFilter label="Agent" choices={choices} chosen={[value]} onChoose={onChange} />;
}
