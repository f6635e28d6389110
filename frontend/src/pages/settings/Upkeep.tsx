import { toast } from "sonner";
import { act } from "@/api/actions";
import { client } from "@/api/client";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { SettingRows } from "./SettingRows";

const CHORES = [
  {
    route: "/api/v1/upkeep",
    title: "Tidy up",
    detail: "Archives what has faded, compacts the store and retries failed work.",
  },
  {
    route: "/api/v1/anchors/check",
    title: "Check against the code",
    detail: "Marks memories whose files, symbols or scripts have changed.",
  },
  {
    route: "/api/v1/index/rebuild",
    title: "Rebuild the search index",
    detail: "Builds the keyword and vector indexes again from the text.",
  },
] as const;

export function Upkeep() {
  return (
    <>
      <Section title="Decay" text="An archived memory leaves recall, and can be restored.">
        <SettingRows group="upkeep" />
      </Section>
      <Section title="Run now">
        <Rows>
          {CHORES.map(({ route, title, detail }) => (
            <Row key={route} title={title} detail={detail}>
              <Button
                aria-label={`Run: ${title}`}
                onClick={() => act(() => client.POST(route).then(() => toast("Started in the background")))}
              >
                Run
              </Button>
            </Row>
          ))}
        </Rows>
      </Section>
    </>
  );
}
