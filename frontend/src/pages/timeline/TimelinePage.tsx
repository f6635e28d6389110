import { Flag, History, ShieldCheck } from "lucide-react";
import { toast } from "sonner";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { Column, Page } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Row, Rows, Section } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { NextPage } from "@/ui/NextPage";
import { RollBack } from "./Actions";
import { Import } from "./Import";
import { useHistory } from "./useHistory";
import { Version } from "./Version";

export default function TimelinePage() {
  const { query, entries } = useHistory({ grouped: true });
  const verify = useSubmit(async () => {
    const { first_broken_version: broken } = await body(client.GET("/api/v1/history/verify"));
    if (broken === null) toast.success("The history's hash chain is intact");
    else toast.error(`The history was altered at version ${broken}`, { duration: Infinity, closeButton: true });
  });
  const latest = entries[0]?.version;
  return (
    <Page
      title="Timeline"
      note={latest ? count(latest, "version") : ""}
      actions={
        <Button icon={ShieldCheck} busy={verify.isPending} onClick={() => verify.mutate()}>
          Verify
        </Button>
      }
    >
      <Loaded query={query}>
        {() =>
          latest ? (
            <Column>
              <Failure error={verify.error} />
              {[...Map.groupBy(entries, dayOf)].map(([day, versions]) => (
                <Section key={day} title={day}>
                  <Rows>
                    {versions.map((entry) =>
                      entry.part_of ? (
                        <Import key={`import ${entry.part_of}`} entry={entry} first={entry.part_of} />
                      ) : (
                        <Version key={entry.version} entry={entry} />
                      ),
                    )}
                  </Rows>
                </Section>
              ))}
              <NextPage query={query} />
              <Rows>
                <Row icon={<Flag />} title="The beginning" detail="The empty store, before version 1">
                  <RollBack version={0} label="Roll back to the beginning" />
                </Row>
              </Rows>
            </Column>
          ) : (
            <Empty
              icon={History}
              title="No history yet"
              text="Every change becomes a version here, which you can read, undo or go back to."
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function dayOf(entry: Schemas["LogEntryOut"]): string {
  return new Date(entry.at).toLocaleDateString("en", { dateStyle: "full" });
}
