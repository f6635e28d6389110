import { api } from "@/api/client";
import { useTeam } from "@/api/status";
import { Callout } from "@/ui/Callout";
import { Rows, Section } from "@/ui/Card";
import { Disclosure } from "@/ui/Disclosure";
import { Sentence } from "@/ui/Sentence";
import { type Group, PROVIDERS } from "./groups";
import { SettingRows } from "./SettingRows";
import { TeamModel } from "./TeamModel";

export function Models() {
  const providers = api.useQuery("get", "/api/v1/llm/usage").data?.providers ?? [];
  const team = useTeam();
  return (
    <>
      <Section
        title="Search and comparison"
        text={
          team
            ? "The whole team searches with one embedding model."
            : "A new embedding model re-indexes in the background, and search works meanwhile."
        }
      >
        <SettingRows group="embedding" />
        <TeamModel />
      </Section>
      <Section title="Language models" text="Optional. Keys come from the daemon's environment, and are never stored.">
        <SettingRows group="llm" />
        {providers.map(({ model, problem, warning }) => (
          <Callout key={model} tone={problem || warning ? "warn" : "good"}>
            <Sentence text={`\`${model}\` ${`${problem} ${warning}`.trim() || "is ready."}`} />
          </Callout>
        ))}
        <Rows>
          {Object.entries(PROVIDERS).map(([group, title]) => (
            <Disclosure key={group} summary={<span className="font-medium">{title}</span>}>
              <SettingRows group={group as Group} />
            </Disclosure>
          ))}
        </Rows>
      </Section>
    </>
  );
}
