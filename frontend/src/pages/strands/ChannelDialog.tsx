import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { body, client, type Schemas } from "@/api/client";
import { ApiError } from "@/api/errors";
import { newProject, useScopeChoices } from "@/memory/scopes";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { Picker, toggled } from "@/ui/Picker";
import { Checkbox } from "@/ui/Switch";
import { AuthorName } from "./AuthorName";
import { BucketKeys, NO_KEYS } from "./BucketKeys";

export function ChannelDialog({ isJoining, onClose }: { isJoining?: boolean; onClose: () => void }) {
  const [plan, setPlan] = useState({
    name: "default",
    location: "",
    endpoint: "",
    region: "",
    scopes: [] as string[],
    everything: false,
  });
  const [keys, setKeys] = useState(NO_KEYS);
  const [owners, setOwners] = useState<Schemas["Author"][]>([]);
  const [trust, setTrust] = useState("");
  const scopeChoices = useScopeChoices();
  const change = (changes: Partial<typeof plan>) => setPlan({ ...plan, ...changes });
  const mustLookFirst = isJoining && !owners.length;
  const submit = useSubmit(async () => {
    const request = {
      body: { ...plan, scopes: plan.everything ? [] : plan.scopes, trust, credentials: keys.access_key ? keys : null },
    };
    if (mustLookFirst) {
      const found = await body(client.POST("/api/v1/sync/owners", request));
      if (!found.length)
        throw new ApiError("not_found", "There is no channel in that place.", "Check it with its owner.");
      return setOwners(found);
    }
    await client.POST(isJoining ? "/api/v1/sync/join" : "/api/v1/sync/init", request);
    onClose();
  });
  const moveTo = (location: string) => {
    change({ location });
    setOwners([]);
    setTrust("");
  };
  return (
    <FormDialog
      title={isJoining ? "Join a channel" : "New channel"}
      action={mustLookFirst ? "Look there" : isJoining ? "Join" : "Create"}
      submit={submit}
      disabled={owners.length > 0 && !trust}
      onClose={onClose}
    >
      <Field
        label="Place"
        required
        value={plan.location}
        onChange={moveTo}
        hint="The full path of a shared folder, or `s3://BUCKET/PREFIX`."
      />
      {plan.location.startsWith("s3://") && (
        <div className="grid gap-3 sm:grid-cols-2">
          <Field
            label="Endpoint"
            placeholder="Empty: Amazon's"
            value={plan.endpoint}
            onChange={(endpoint) => change({ endpoint })}
          />
          <Field label="Region" value={plan.region} onChange={(region) => change({ region })} />
          <BucketKeys keys={keys} onChange={setKeys} />
        </div>
      )}
      <Field label="Name" required value={plan.name} onChange={(name) => change({ name })} />
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-2">
        <Checkbox
          label="Share everything (for your own machines)"
          isOn={plan.everything}
          onChange={(everything) => change({ everything })}
        />
        {!plan.everything && (
          <Picker
            multiple
            label="Scopes to share"
            choices={scopeChoices}
            chosen={plan.scopes}
            fromTyped={newProject}
            onChoose={(scope) => change({ scopes: toggled(plan.scopes, scope) })}
          />
        )}
      </div>
      {owners.map((owner) => (
        <div key={owner.key} className="space-y-2 rounded-lg border p-3">
          <AuthorName author={owner} />
          <Checkbox
            label="This is the fingerprint of the channel's owner"
            isOn={trust === owner.fingerprint}
            onChange={(isOn) => setTrust(isOn ? owner.fingerprint : "")}
          />
        </div>
      ))}
    </FormDialog>
  );
}
