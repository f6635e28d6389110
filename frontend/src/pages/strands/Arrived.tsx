import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { client, type Schemas } from "@/api/client";
import { usePreview } from "@/api/usePreview";
import { Button } from "@/ui/Button";
import { Card } from "@/ui/Card";
import { Facts } from "@/ui/Facts";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { count, memories, moment } from "@/ui/format";
import { TaskState } from "@/ui/TaskState";
import { AuthorName } from "./AuthorName";
import { MergeChoice } from "./MergeChoice";

type Props = {
  file: string;
  name: string;
  inspection: Schemas["Inspection"];
  onDone: (earlier: Schemas["Backup"] | null) => void;
};

/** A file whose signature holds, on its way to a preview. */
export function Arrived({ file, name, inspection: { manifest, author, needs_passphrase }, onDone }: Props) {
  const [passphrase, setPassphrase] = useState("");
  const [isAsked, setAsked] = useState(false);
  const preview = usePreview((limit) => client.POST("/api/v1/strands/diff", { body: { file, passphrase, limit } }), {
    enabled: isAsked,
  });
  return (
    <Card className="divide-y *:p-4">
      <div className="space-y-3">
        <div className="flex items-center gap-2">
          <ShieldCheck className="text-good" />
          <h3 className="wrap-anywhere flex-1 font-medium">
            {name} <span className="font-normal text-muted">is intact</span>
          </h3>
          <Button onClick={() => onDone(null)}>Discard</Button>
        </div>
        <Facts
          facts={{
            "Signed by": <AuthorName author={author} />,
            Holds: `${memories(manifest.counts.memories)} in ${count(manifest.counts.scopes, "scope")}`,
            Made: `${moment(manifest.created_at)}, at version ${manifest.version}`,
          }}
        />
      </div>
      {preview.data ? (
        <MergeChoice
          source={{ file, passphrase }}
          preview={preview.data}
          isStale={preview.isPending}
          onMore={preview.showMore}
          onFailure={() => void preview.refetch()}
          onDone={onDone}
        />
      ) : (
        <Form className="space-y-3" onSubmit={() => (isAsked ? preview.refetch() : setAsked(true))}>
          {needs_passphrase && (
            <Field
              autoFocus
              required
              label="The file's passphrase"
              type="password"
              value={passphrase}
              onChange={setPassphrase}
              className="max-w-sm"
            />
          )}
          <TaskState label="Comparing" task={preview} />
          <Button type="submit" look="primary" busy={preview.isPending}>
            Preview the merge
          </Button>
        </Form>
      )}
    </Card>
  );
}
