import { useInfiniteQuery } from "@tanstack/react-query";
import { History, ShieldCheck } from "lucide-react";
import { toast } from "sonner";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { Column, Page } from "@/shell/Page";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Rows, Section } from "@/ui/Card";
import { Empty } from "@/ui/Empty";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { RollbackDialog } from "./RollbackDialog";
import { Version } from "./Version";

const PAGE = 50;

export default function TimelinePage() {
  const { dialog, show, close } = useDialog();
  const query = useInfiniteQuery({
    queryKey: ["history"],
    queryFn: ({ pageParam: before }) =>
      body(client.GET("/api/v1/history", { params: { query: { before, limit: PAGE } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page[PAGE - 1]?.version,
    gcTime: 0,
  });
  const verify = useSubmit(async () => {
    const { first_broken_version: broken } = await body(client.GET("/api/v1/history/verify"));
    if (broken === null) toast.success("The history's hash chain is intact");
    else toast.error(`The history was altered at version ${broken}`, { duration: Infinity, closeButton: true });
  });
  const entries = query.data?.pages.flat() ?? [];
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
                    {versions.map((entry) => (
                      <Version
                        key={entry.version}
                        entry={entry}
                        onRollBack={
                          entry.version === latest
                            ? undefined
                            : () => show(<RollbackDialog version={entry.version} onClose={close} />)
                        }
                      />
                    ))}
                  </Rows>
                </Section>
              ))}
              {query.hasNextPage && (
                <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                  Show older
                </Button>
              )}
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
      {dialog}
    </Page>
  );
}

function dayOf(entry: Schemas["LogEntryOut"]): string {
  return new Date(entry.at).toLocaleDateString("en", { dateStyle: "full" });
}
