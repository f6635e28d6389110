import { api } from "@/api/client";
import { Picker } from "@/ui/Picker";
import { useUrlState } from "@/ui/useUrlState";
import { tokenName, type Way, waysOf } from "./rights";

function keyOf({ agent, token }: Way): string {
  return `${agent.name} ${token?.id ?? ""}`;
}

/** Whose eyes a page looks through, kept in the address, and the picker for it. `nobody` names the choice of no agent. */
export function useWay(label: string, nobody: string) {
  const [given, change] = useUrlState("agent", "token");
  const query = api.useQuery("get", "/api/v1/agents");
  const ways = (query.data ?? []).filter((agent) => !agent.revoked).flatMap(waysOf);
  const own = ways.filter(({ agent }) => agent.name === given.agent);
  const way = own.find(({ token }) => String(token?.id) === given.token) ?? own[0];
  const choices = ways.map((each) => ({
    value: keyOf(each),
    label: each.token ? `${each.agent.name} · ${tokenName(each.token)}` : each.agent.name,
  }));
  const choose = (key: string) => {
    const [agent = "", token = ""] = key.split(" ");
    change({ agent, token });
  };
  const picker = (
    <Picker
      label={label}
      choices={[{ value: "", label: nobody }, ...choices]}
      chosen={[way ? keyOf(way) : ""]}
      onChoose={choose}
    />
  );
  return { way, picker, isKnown: !query.isPending };
}
