import { RefreshCw, UserMinus, UserPlus } from "lucide-react";
import { act } from "@/api/actions";
import { client, type Schemas } from "@/api/client";
import { useTask } from "@/api/useTask";
import { scopeLabel, useScopeChoices } from "@/memory/scopes";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Confirm } from "@/ui/Confirm";
import { Facts } from "@/ui/Facts";
import { bytes, count } from "@/ui/format";
import { Picker } from "@/ui/Picker";
import { Sentence } from "@/ui/Sentence";
import { TaskState } from "@/ui/TaskState";
import { Time } from "@/ui/Time";
import { useDialog } from "@/ui/useDialog";
import { AuthorName } from "./AuthorName";
import { BucketKeysDialog } from "./BucketKeys";
import { KeyDialog } from "./KeyDialog";

const INTERVALS = [0, 1, 5, 15, 60];

export function Channel({ channel: status }: { channel: Schemas["ChannelStatus"] }) {
  const { name: channel, owner, scopes, every_minutes } = status;
  const { dialog, show, close } = useDialog();
  const scopeChoices = useScopeChoices();
  const sync = useTask((credentials?: Schemas["Credentials"]) =>
    client.POST("/api/v1/sync/run", { body: { channel, credentials } }),
  );
  const round = sync.data?.[0];
  const change = (changes: Schemas["ChannelChange"]) =>
    act(() => client.POST("/api/v1/sync/change", { body: { channel, ...changes } }));
  const adding = (
    <KeyDialog
      title="Add a member"
      action="Add"
      run={(person) => client.POST("/api/v1/sync/members/add", { body: { channel, ...person } })}
      onClose={close}
    />
  );
  const leaving = (
    <Confirm
      title={`Leave ${channel}?`}
      text="Your memories stay here, and its files stay there."
      action="Leave the channel"
      run={() => client.POST("/api/v1/sync/leave", { body: { channel } })}
      onClose={close}
    />
  );
  const removing = (key: string) => (
    <Confirm
      title="Remove this member?"
      text="They keep what they have, and can read nothing new."
      action="Remove"
      run={() => client.POST("/api/v1/sync/members/remove", { body: { channel, key } })}
      onClose={close}
    />
  );
  const intervals = [...new Set([...INTERVALS, every_minutes])].map((minutes) => ({
    value: String(minutes),
    label: minutes ? `Every ${count(minutes, "minute")}` : "Only when asked",
  }));
  const notices = new Set([...status.notices, ...(round?.notices ?? [])].filter((notice) => notice !== status.error));
  return (
    <li className="space-y-3 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="flex flex-1 items-center gap-2 font-medium text-[14px]">
          {channel}
          {status.error && <Badge tone="bad">Not syncing</Badge>}
        </h3>
        {status.location.startsWith("s3://") && (
          <Button onClick={() => show(<BucketKeysDialog onGiven={sync.mutate} onClose={close} />)}>Enter keys</Button>
        )}
        <Button onClick={() => show(leaving)}>Leave</Button>
        {owner.is_own && (
          <Button icon={UserPlus} onClick={() => show(adding)}>
            Add a member
          </Button>
        )}
        <Button icon={RefreshCw} busy={sync.isPending} onClick={() => sync.mutate(undefined)}>
          Sync now
        </Button>
      </div>
      <Facts
        facts={{
          Place: status.location,
          "Last run": <Time at={status.ran_at} />,
          Shares: status.shares_everything ? "Every scope" : scopes.map(scopeLabel).join(", ") || "Nothing",
          Owner: <AuthorName author={owner} />,
          Members: status.members.map((member) => (
            <div key={member.key} className="flex items-center gap-2">
              <AuthorName author={member} />
              {owner.is_own && !member.is_own && (
                <IconButton
                  label={`Remove ${member.name || member.fingerprint}`}
                  icon={UserMinus}
                  className="h-5"
                  onClick={() => show(removing(member.key))}
                />
              )}
            </div>
          )),
        }}
      />
      <div className="flex flex-wrap gap-2">
        <Picker
          label="Schedule"
          choices={intervals}
          chosen={[String(every_minutes)]}
          onChoose={(minutes) => change({ every_minutes: Number(minutes) })}
        />
        {!status.shares_everything && (
          <Picker
            label="Shared scopes"
            choices={scopeChoices}
            chosen={scopes}
            onChoose={(scope) => change(scopes.includes(scope) ? { unshare: [scope] } : { share: [scope] })}
          />
        )}
      </div>
      {status.error && (
        <Callout tone="bad">
          <Sentence text={status.error} />
        </Callout>
      )}
      {!status.is_member && !status.error && (
        <Callout>
          <Sentence text="You are not a member yet. Send the owner your public key, from `helix keys`." />
        </Callout>
      )}
      {status.is_member &&
        [...notices].map((notice) => (
          <Callout key={notice} tone="warn">
            <Sentence text={notice} />
          </Callout>
        ))}
      <TaskState label="Syncing" task={sync} />
      {round?.is_member && !round.error && !status.error && (
        <Callout tone={notices.size ? "neutral" : "good"}>
          Received {count(round.received, "change")}, and sent {bytes(round.sent_bytes)}.
        </Callout>
      )}
      {dialog}
    </li>
  );
}
