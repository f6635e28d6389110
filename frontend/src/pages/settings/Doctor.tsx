import { CircleAlert, CircleCheck, RefreshCw, TriangleAlert } from "lucide-react";
import { api } from "@/api/client";
import { NOT_LIVE } from "@/api/live";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Sentence } from "@/ui/Sentence";

const MARKS = {
  ok: <CircleCheck role="img" aria-label="Passed" className="text-good" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="text-warn" />,
  failed: <CircleAlert role="img" aria-label="Failed" className="text-bad" />,
};

export function Doctor() {
  const query = api.useQuery("get", "/api/v1/doctor", { params: { query: { agents: true } } }, NOT_LIVE);
  return (
    <Section
      title="Checks"
      text="The store, the models, sync and each connected agent."
      actions={
        <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
          Check again
        </Button>
      }
    >
      <Loaded query={query}>
        {(checks) => (
          <Rows>
            {checks.map(({ name, status, detail, fix }, index) => (
              <Row
                key={index}
                icon={MARKS[status]}
                title={words(name)}
                detail={
                  <>
                    <Sentence text={detail} />
                    {fix && (
                      <p className="text-ink">
                        <Sentence text={fix} />
                      </p>
                    )}
                  </>
                }
              />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
