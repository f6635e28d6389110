import { Tabs } from "radix-ui";
import type { ComponentType, ReactNode } from "react";
import { words } from "@/ui/format";
import { useUrlState } from "@/ui/useUrlState";
import { Column, Page } from "./Page";

type Props = { title: string; tabs: Record<string, ComponentType>; actions?: ReactNode };

export function TabbedPage({ title, tabs, actions }: Props) {
  const [{ tab }, change] = useUrlState("tab");
  const names = Object.keys(tabs);
  return (
    <Page title={title} actions={actions}>
      <Tabs.Root
        value={names.includes(tab) ? tab : names[0]}
        onValueChange={(next) => change({ tab: next })}
        className="flex min-h-0 flex-1 flex-col"
      >
        <Tabs.List aria-label={title} className="flex shrink-0 overflow-x-auto border-b px-2 py-2 sm:gap-1 sm:px-3">
          {names.map((name) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="h-7 whitespace-nowrap rounded-md px-2 font-medium sm:px-2.5 text-muted hover:text-ink aria-selected:bg-chosen aria-selected:text-ink"
            >
              {words(name)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(tabs).map(([name, Tab]) => (
          <Tabs.Content key={name} value={name} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            <Column>
              <Tab />
            </Column>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Page>
  );
}
