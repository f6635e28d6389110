import { Command } from "cmdk";
import { Keyboard, Plus, Rocket, SunMoon } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState } from "react";
import { useLocation } from "wouter";
import { MemoryLine } from "@/memory/MemoryLine";
import { memoryPath } from "@/memory/paths";
import { useMatches } from "@/memory/useMatches";
import { Failure } from "@/ui/Callout";
import { CENTRED, Modal } from "@/ui/Dialog";
import { Kbd } from "@/ui/Kbd";
import { useOverlay } from "./overlays";
import { PAGES } from "./pages";
import { setTheme, THEMES } from "./theme";

const GROUP =
  "**:[[cmdk-group-heading]]:px-2 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-muted **:[[cmdk-group-heading]]:text-xs";

export function Palette() {
  const open = useOverlay();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const matches = useMatches(typed, "*");
  const commands = [
    { title: "New memory", icon: Plus, keys: "C", run: () => open("composer") },
    ...PAGES.map(({ title, icon, key, path }) => ({
      title,
      icon,
      keys: `G ${key.toUpperCase()}`,
      run: () => navigate(path),
    })),
    { title: "Connect agents and import", icon: Rocket, keys: "", run: () => navigate("/start") },
    ...THEMES.map((theme) => ({
      title: `Use the ${theme} theme`,
      icon: SunMoon,
      keys: "",
      run: () => setTheme(theme),
    })),
    { title: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: () => open("shortcuts") },
  ].filter(({ title }) => title.toLowerCase().includes(typed.trim().toLowerCase()));
  const values = [...commands.map(({ title }) => title), ...matches.memories.map(({ id }) => id)];
  const closeAnd = (run: () => void) => () => {
    open(null);
    run();
  };
  return (
    <Modal onClose={() => open(null)} className={CENTRED}>
      <Dialog.Title className="sr-only">Command palette</Dialog.Title>
      <Command
        label="Command or search"
        shouldFilter={false}
        loop
        value={values.includes(highlighted) ? highlighted : values[0]}
        onValueChange={setHighlighted}
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder="Type a command, or search your memories…"
          className="h-12 w-full border-b px-4 text-[15px] outline-none"
        />
        <Command.List className={`max-h-[min(28rem,65vh)] overflow-y-auto p-2 ${GROUP}`}>
          {commands.map(({ title, icon: Icon, keys, run }) => (
            <Command.Item key={title} value={title} onSelect={closeAnd(run)} className="option h-9">
              <Icon className="text-muted" />
              <span className="flex-1">{title}</span>
              {keys && <Kbd keys={keys} />}
            </Command.Item>
          ))}
          {matches.memories.length > 0 && (
            <Command.Group heading="Memories">
              {matches.memories.map((memory) => (
                <Command.Item
                  key={memory.id}
                  value={memory.id}
                  onSelect={closeAnd(() => navigate(memoryPath(memory.id)))}
                  className="option h-9"
                >
                  <MemoryLine memory={memory} />
                </Command.Item>
              ))}
            </Command.Group>
          )}
        </Command.List>
        {!values.length && (
          <div className="px-4 pb-6 text-center text-muted">
            {matches.error ? (
              <Failure error={matches.error} />
            ) : matches.isSearching ? (
              "Searching…"
            ) : (
              "Nothing matches."
            )}
          </div>
        )}
      </Command>
    </Modal>
  );
}
