import { Folder, Globe } from "lucide-react";
import { api } from "@/api/client";
import type { Choice } from "@/ui/Choices";
import { number } from "@/ui/format";
import { Picker, toggled } from "@/ui/Picker";

const PROJECT = "project:";

export function scopeLabel(scope: string): string {
  return scope.startsWith(PROJECT) ? scope.slice(PROJECT.length) : scope;
}

export function projectScope(name: string): string {
  return PROJECT + scopeLabel(name.trim());
}

export function ScopeIcon({ scope }: { scope: string }) {
  return scope === "global" ? <Globe className="size-3.5 text-muted" /> : <Folder className="size-3.5 text-muted" />;
}

export function newProject(typed: string): Choice {
  return { value: typed === "global" ? typed : projectScope(typed), label: `New project “${scopeLabel(typed)}”` };
}

/** `global` comes first, and is there before anything is stored in it. */
export function useScopeChoices(): Choice[] {
  const scopes = api.useQuery("get", "/api/v1/scopes").data ?? [];
  const counts = new Map([["global", 0], ...scopes.map(({ name, memories }) => [name, memories] as const)]);
  return [...counts].map(([name, memories]) => ({
    value: name,
    label: scopeLabel(name),
    icon: <ScopeIcon scope={name} />,
    note: number(memories),
  }));
}

type Props = {
  value: string;
  onChange: (scope: string) => void;
  none?: string;
  isFilter?: boolean;
  canCreate?: boolean;
};

/** `none` names the choice of no scope. */
export function ScopePicker({ value, onChange, none, isFilter, canCreate }: Props) {
  const choices = [...(none ? [{ value: "", label: none }] : []), ...useScopeChoices()];
  return (
    <Picker
      label="Scope"
      choices={choices}
      chosen={[value]}
      onChoose={onChange}
      isFilter={isFilter}
      fromTyped={canCreate ? newProject : undefined}
    />
  );
}

/** Several scopes, where none means all. */
export function ScopesPicker({ value, onChange }: { value: string[]; onChange: (scopes: string[]) => void }) {
  const choices = [{ value: "", label: "Every scope" }, ...useScopeChoices()];
  const choose = (scope: string) => onChange(scope ? toggled(value, scope) : []);
  return <Picker multiple label="Scopes" choices={choices} chosen={value.length ? value : [""]} onChoose={choose} />;
}
