import { Dialog } from "@/ui/Dialog";
import { Kbd, MOD } from "@/ui/Kbd";
import { PAGES } from "./pages";

export function Shortcuts({ onClose }: { onClose: () => void }) {
  const groups = {
    Anywhere: {
      "Command palette": `${MOD} K`,
      "New memory": "C",
      "Undo my last change": `${MOD} Z`,
      "Submit a form": `${MOD} ↵`,
    },
    Memories: {
      Search: "/",
      "Next, previous": "J K",
      Open: "↵",
      Select: "X",
      Edit: "E",
      Pin: "P",
      Move: "M",
      Relate: "R",
      Forget: "⌫",
      "Close, deselect": "Esc",
    },
    Review: { "Keep older, newer, both": "1 2 B", "Still true, forget": "Y F" },
    "Go to": Object.fromEntries(PAGES.map((page) => [page.title, `G ${page.key.toUpperCase()}`])),
  };
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div className="gap-8 outline-none sm:columns-2" tabIndex={0}>
        {Object.entries(groups).map(([group, shortcuts]) => (
          <section key={group} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 font-medium text-muted text-xs">{group}</h3>
            {Object.entries(shortcuts).map(([name, keys]) => (
              <p key={name} className="flex h-7 items-center justify-between">
                {name}
                <Kbd keys={keys} spoken />
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
