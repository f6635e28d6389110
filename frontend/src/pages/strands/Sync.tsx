import { api } from "@/api/client";
import { POLLED } from "@/api/live";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Card";
import { Loaded } from "@/ui/Loaded";
import { useDialog } from "@/ui/useDialog";
import { Channel } from "./Channel";
import { ChannelDialog } from "./ChannelDialog";

export function Sync() {
  const query = api.useQuery("get", "/api/v1/sync", undefined, POLLED);
  const { dialog, show, close } = useDialog();
  const actions = (
    <>
      <Button onClick={() => show(<ChannelDialog isJoining onClose={close} />)}>Join</Button>
      <Button onClick={() => show(<ChannelDialog onClose={close} />)}>New channel</Button>
    </>
  );
  return (
    <Section
      title="Channels"
      text="Sync through a shared folder or a bucket, which sees only encrypted files."
      actions={actions}
    >
      <Loaded query={query}>
        {(channels) => (
          <Rows empty="Nothing is synced. Start a channel here, or join one that someone else started.">
            {channels.map((channel) => (
              <Channel key={channel.name} channel={channel} />
            ))}
          </Rows>
        )}
      </Loaded>
      {dialog}
    </Section>
  );
}
