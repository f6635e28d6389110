import { ArrowUpRight } from "lucide-react";
import { act } from "@/api/actions";
import { api, client } from "@/api/client";
import { useStatus } from "@/api/status";
import { setTheme, useTheme } from "@/shell/theme";
import { buttonClass } from "@/ui/Button";
import { Card, Row, Rows, Section } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { Segments } from "@/ui/Segments";
import { Switch } from "@/ui/Switch";
import { groupOf } from "./groups";
import { SettingRows, useSettings } from "./SettingRows";
import { Team } from "./Team";

export function General() {
  const { theme } = useTheme();
  const status = useStatus().data;
  const autostart = api.useQuery("get", "/api/v1/autostart").data;
  const hasOthers = useSettings().data?.some(({ name }) => groupOf(name) === "other");
  return (
    <>
      <Team />
      <Section title="Preferences">
        <Rows>
          <Row title="Theme" detail="For this browser.">
            <Segments
              label="Theme"
              value={theme}
              options={{ system: "System", light: "Light", dark: "Dark" }}
              onChange={setTheme}
            />
          </Row>
          <Row title="Start at login" detail="Otherwise Helix starts when an agent or a command first needs it.">
            <Switch
              label="Start at login"
              isOn={!!autostart?.enabled}
              disabled={!autostart}
              onChange={(enabled) => act(() => client.PUT("/api/v1/autostart", { body: { enabled } }))}
            />
          </Row>
        </Rows>
        {hasOthers && <SettingRows group="other" />}
      </Section>
      <Section title="This Helix">
        <Card className="p-4">
          <Facts
            facts={{
              Version: status?.version,
              Address: status?.url,
              Home: status?.home,
              "Embedding space": status?.embedding_space,
            }}
          />
        </Card>
        <div className="flex flex-wrap gap-2">
          {Object.entries({ "Django admin": "/admin/", "API reference": "/api/v1/docs" }).map(([name, href]) => (
            <a key={name} href={href} target="_blank" rel="noreferrer" className={`${buttonClass()} px-2.5`}>
              {name}
              <ArrowUpRight className="size-3.5 text-muted" />
            </a>
          ))}
        </div>
      </Section>
    </>
  );
}
