import { Fingerprint, Plus } from "lucide-react";
import { act, offerUndo } from "@/api/actions";
import { api, client, type Schemas } from "@/api/client";
import { Button } from "@/ui/Button";
import { Row, Rows, Section } from "@/ui/Card";
import { Copyable } from "@/ui/Copyable";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { AuthorName } from "./AuthorName";
import { LoadIdentity, SaveIdentity } from "./IdentityDialogs";
import { KeyDialog } from "./KeyDialog";

export function Keys() {
  const query = api.useQuery("get", "/api/v1/keys");
  const { dialog, show, close } = useDialog();
  const trusting = (
    <KeyDialog
      title="Trust a key"
      action="Trust"
      run={(body) => client.POST("/api/v1/keys/trusted", { body })}
      onClose={close}
    />
  );
  return (
    <Loaded query={query}>
      {({ own, trusted }) => (
        <>
          <Section
            title="Your public key"
            text={`It signs your exports. Give it to whoever sends you a strand. Its fingerprint is \`${own.fingerprint}\`.`}
          >
            <Copyable text={own.key} label="Copy your public key" />
            <div className="flex flex-wrap gap-2">
              <Button onClick={() => show(<SaveIdentity onClose={close} />)}>Save my identity</Button>
              <Button onClick={() => show(<LoadIdentity onClose={close} />)}>Use a saved identity</Button>
            </div>
          </Section>
          <Section
            title="Trusted keys"
            text="Files signed by these merge without a question."
            actions={
              <Button icon={Plus} onClick={() => show(trusting)}>
                Trust a key
              </Button>
            }
          >
            <Rows empty="You trust only your own key.">
              {trusted.map((author) => (
                <Row key={author.key} icon={<Fingerprint />} title={<AuthorName author={author} />}>
                  <Button onClick={() => distrust(author)}>Stop trusting</Button>
                </Row>
              ))}
            </Rows>
          </Section>
          {dialog}
        </>
      )}
    </Loaded>
  );
}

function distrust({ key, name }: Schemas["Author"]) {
  return act(async () => {
    await client.DELETE("/api/v1/keys/trusted", { params: { query: { key } } });
    offerUndo("That key is no longer trusted", () => client.POST("/api/v1/keys/trusted", { body: { key, name } }));
  });
}
