import { useState } from "react";
import { useSubmit } from "@/api/actions";
import { body, client } from "@/api/client";
import { FormDialog } from "@/ui/Dialog";
import { download } from "@/ui/download";
import { Field } from "@/ui/Field";
import { NewPassphrase, useNewPassphrase } from "@/ui/NewPassphrase";

export function SaveIdentity({ onClose }: { onClose: () => void }) {
  const passphrase = useNewPassphrase();
  const submit = useSubmit(async () => {
    const { text } = await body(
      client.POST("/api/v1/keys/identity/export", { body: { passphrase: passphrase.value } }),
    );
    download(URL.createObjectURL(new Blob([text])), "helix.identity");
    onClose();
  });
  return (
    <FormDialog
      title="Save your identity"
      action="Download"
      submit={submit}
      disabled={!passphrase.value || !passphrase.isRepeated}
      onClose={onClose}
    >
      <p className="text-soft">Your secret key under a passphrase, so that another machine can sign and read as you.</p>
      <NewPassphrase state={passphrase} />
    </FormDialog>
  );
}

export function LoadIdentity({ onClose }: { onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const [passphrase, setPassphrase] = useState("");
  const submit = useSubmit(async () => {
    await client.POST("/api/v1/keys/identity/import", { body: { text: (await file?.text()) ?? "", passphrase } });
    onClose();
  });
  return (
    <FormDialog
      danger
      title="Use a saved identity"
      action="Replace my key"
      submit={submit}
      disabled={!file}
      onClose={onClose}
    >
      <p className="text-soft">
        It takes the place of this machine's key. Save that one first if files were sent to it.
      </p>
      <input
        type="file"
        aria-label="Identity file"
        onChange={({ target }) => setFile(target.files?.[0])}
        className="control file:mr-3 file:font-medium file:text-accent"
      />
      <Field label="Its passphrase" type="password" required value={passphrase} onChange={setPassphrase} />
    </FormDialog>
  );
}
