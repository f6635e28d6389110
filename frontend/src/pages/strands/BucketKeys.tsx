import { useState } from "react";
import type { Schemas } from "@/api/client";
import { FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";

type Keys = Schemas["Credentials"];

export const NO_KEYS: Keys = { access_key: "", secret_key: "" };

export function BucketKeys({ keys, onChange }: { keys: Keys; onChange: (keys: Keys) => void }) {
  return (
    <>
      <Field
        label="Access key"
        value={keys.access_key}
        onChange={(access_key) => onChange({ ...keys, access_key })}
        hint="Empty: from the environment."
      />
      <Field
        label="Secret key"
        type="password"
        value={keys.secret_key}
        onChange={(secret_key) => onChange({ ...keys, secret_key })}
        hint="Held until the daemon stops."
      />
    </>
  );
}

export function BucketKeysDialog({ onGiven, onClose }: { onGiven: (keys?: Keys) => void; onClose: () => void }) {
  const [keys, setKeys] = useState(NO_KEYS);
  const mutate = () => {
    onGiven(keys.access_key ? keys : undefined);
    onClose();
  };
  return (
    <FormDialog
      title="The bucket's keys"
      action="Sync"
      submit={{ mutate, isPending: false, error: null }}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <BucketKeys keys={keys} onChange={setKeys} />
      </div>
    </FormDialog>
  );
}
