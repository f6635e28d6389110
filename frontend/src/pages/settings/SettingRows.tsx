import { RotateCcw } from "lucide-react";
import { toast } from "sonner";
import { useSubmit } from "@/api/actions";
import { api, client, queryClient, type Schemas } from "@/api/client";
import { setSettingDraft, useSettingDraft } from "@/memory/drafts";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Failure } from "@/ui/Callout";
import { Row, Rows } from "@/ui/Card";
import { Form } from "@/ui/Form";
import { words } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Picker, toggled } from "@/ui/Picker";
import { Sentence } from "@/ui/Sentence";
import { Switch } from "@/ui/Switch";
import { type Group, groupOf, PROVIDERS } from "./groups";

const SPELLINGS: Record<string, string> = { llm: "LLM", url: "URL", openai: "OpenAI", days: "in days" };

export function useSettings() {
  return api.useQuery("get", "/api/v1/settings");
}

export function SettingRows({ group }: { group: Group }) {
  return (
    <Loaded query={useSettings()}>
      {(settings) => (
        <Rows>
          {settings
            .filter(({ name }) => groupOf(name) === group)
            .map((setting) => (
              <Setting key={setting.name} setting={setting} />
            ))}
        </Rows>
      )}
    </Loaded>
  );
}

function Setting({ setting: { name, value, description, origin } }: { setting: Schemas["SettingOut"] }) {
  const label = words(
    name
      .split("_")
      .map((word) => SPELLINGS[word] ?? word)
      .join(" "),
  );
  const isFixed = origin === "environment";
  const save = useSubmit(async (next: unknown) => {
    await client.PATCH("/api/v1/settings", { body: { [name]: next } });
    await queryClient.invalidateQueries({ queryKey: ["get", "/api/v1/settings"] });
    setSettingDraft(name);
    toast("Saved, and in force now", { id: "setting" });
  });
  const control = () => {
    if (typeof value === "boolean")
      return <Switch label={label} isOn={value} disabled={isFixed} onChange={save.mutate} />;
    if (name === "llm_providers" && !isFixed) {
      const chosen = String(value).split(/, ?/).filter(Boolean);
      const choices = [
        { value: "", label: "Off" },
        ...Object.entries(PROVIDERS).map(([value, label]) => ({ value, label })),
      ];
      return (
        <Picker
          label={label}
          choices={choices}
          chosen={chosen.length ? chosen : [""]}
          onChoose={(provider) => save.mutate(provider && toggled(chosen, provider).join(","))}
        />
      );
    }
    return <Typed name={name} label={label} value={value} disabled={isFixed} onSave={save.mutate} />;
  };
  return (
    <Row
      title={
        <>
          {label}
          {isFixed && <Badge>Set by HELIX_{name.toUpperCase()}</Badge>}
        </>
      }
      detail={
        <>
          <Sentence text={description} />
          <Failure error={save.error} />
        </>
      }
    >
      {origin === "settings" && (
        <IconButton label={`Reset ${label}`} icon={RotateCcw} onClick={() => save.mutate(null)} />
      )}
      {control()}
    </Row>
  );
}

function Typed({
  name,
  label,
  value,
  disabled,
  onSave,
}: {
  name: string;
  label: string;
  value: unknown;
  disabled: boolean;
  onSave: (text: string) => void;
}) {
  const saved = String(value ?? "");
  const text = useSettingDraft(name) ?? saved;
  const setText = (typed: string) => setSettingDraft(name, typed === saved ? undefined : typed);
  const isNumber = typeof value === "number";
  return (
    <Form className="flex min-w-0 items-center gap-2" onSubmit={() => onSave(text.trim())}>
      <input
        aria-label={label}
        type={isNumber ? "number" : "text"}
        step="any"
        placeholder="Not set"
        spellCheck={false}
        disabled={disabled}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className={`control ${isNumber ? "w-24" : "w-64"}`}
      />
      {text !== saved && (
        <Button type="submit" look="primary">
          Save
        </Button>
      )}
    </Form>
  );
}
