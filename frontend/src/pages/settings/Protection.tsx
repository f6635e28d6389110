import { KeyRound, LifeBuoy } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useSubmit } from "@/api/actions";
import { api, body, client } from "@/api/client";
import { useStatus, useTeam } from "@/api/status";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Copyable } from "@/ui/Copyable";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Field } from "@/ui/Field";
import { NewPassphrase, useNewPassphrase } from "@/ui/NewPassphrase";
import { useDialog } from "@/ui/useDialog";

const WAYS = {
  passphrase: [
    "Locked with a passphrase",
    "A copy of the disk is useless without it. Helix waits locked after each start.",
  ],
  keychain: ["Kept in the system keychain", "A copy of Helix's folder is useless without your login."],
  file: [
    "Kept in a file beside the store",
    "Other users of this machine cannot read it, but a copy of the whole folder can be opened.",
  ],
};

const PERSONAL = { title: "The store's key", text: "The store is always encrypted. This is how its key is kept." };
const TEAM = {
  title: "This home's key",
  text: "It protects only this home's own file: tokens, settings and the database's address. The team's memories are in Postgres as clear text, for anyone who can read that database.",
};

export function Protection() {
  const way = useStatus().data?.key_protection ?? "file";
  const hasCode = api.useQuery("get", "/api/v1/keys").data?.has_recovery_code;
  const { dialog, show, close } = useDialog();
  const hasPassphrase = way === "passphrase";
  const heading = useTeam() ? TEAM : PERSONAL;
  return (
    <Section {...heading}>
      <Rows>
        <Row icon={<KeyRound />} title={WAYS[way][0]} detail={WAYS[way][1]}>
          {hasPassphrase && <Button onClick={() => show(<RemovalDialog onClose={close} />)}>Remove it</Button>}
          <Button onClick={() => show(<PassphraseDialog hasOne={hasPassphrase} onClose={close} />)}>
            {hasPassphrase ? "Change it" : "Set a passphrase"}
          </Button>
        </Row>
        <Row
          icon={<LifeBuoy />}
          title="Recovery code"
          detail={`Opens the store if the passphrase or keychain is lost. ${hasCode ? "You have one." : "You have none."}`}
        >
          <Button onClick={() => show(<RecoveryDialog onClose={close} />)}>
            {hasCode ? "Replace it" : "Make one"}
          </Button>
        </Row>
      </Rows>
      {dialog}
    </Section>
  );
}

function PassphraseDialog({ hasOne, onClose }: { hasOne: boolean; onClose: () => void }) {
  const [current, setCurrent] = useState("");
  const next = useNewPassphrase();
  const submit = useSubmit(async () => {
    await client.POST("/api/v1/keys/passphrase", { body: { current, new: next.value } });
    toast("The passphrase is set");
    onClose();
  });
  return (
    <FormDialog
      title="The store's passphrase"
      action="Save"
      submit={submit}
      disabled={!next.isRepeated || !next.value}
      onClose={onClose}
    >
      {hasOne && <Field label="Current passphrase" type="password" required value={current} onChange={setCurrent} />}
      <NewPassphrase label="New passphrase" state={next} />
    </FormDialog>
  );
}

function RemovalDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useState("");
  const submit = useSubmit(async () => {
    await client.POST("/api/v1/keys/passphrase", { body: { current, new: "" } });
    toast("The passphrase is removed");
    onClose();
  });
  return (
    <FormDialog danger title="Remove the passphrase?" action="Remove the passphrase" submit={submit} onClose={onClose}>
      <p className="text-soft">
        Helix will open without asking. The key goes into the system keychain or, if there is none, into a file beside
        the store, where a copy of the folder is enough to read it.
      </p>
      <Field label="Current passphrase" type="password" required value={current} onChange={setCurrent} />
    </FormDialog>
  );
}

function RecoveryDialog({ onClose }: { onClose: () => void }) {
  const submit = useSubmit(() => body(client.POST("/api/v1/keys/recovery-code")));
  if (submit.data) {
    return (
      <Dialog title="Your recovery code" onClose={onClose}>
        <p className="text-soft">It is shown only once. Keep it away from this machine.</p>
        <Copyable text={submit.data.code} label="Copy the code" />
      </Dialog>
    );
  }
  return (
    <FormDialog title="Make a recovery code" action="Make it" submit={submit} onClose={onClose}>
      <p className="text-soft">Whoever has the code and the store can read it. An earlier code stops working.</p>
    </FormDialog>
  );
}
