import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { scopeLabel } from "@/memory/scopes";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Rows, Section } from "@/ui/Card";
import { Disclosure } from "@/ui/Disclosure";
import { count, number } from "@/ui/format";
import { File } from "./File";
import { follow } from "./following";

type Props = { folder: Schemas["DocumentFolder"] };

const AT_FIRST = 25;
const MORE = 200;

export function Folder({ folder }: Props) {
  const { root, branch, files, skipped } = folder;
  const place = root ? [root, branch].filter(Boolean).join(" · ") : "Not in a folder that this machine follows";
  return (
    <Section title={scopeLabel(folder.scope)}>
      <p className="wrap-anywhere -mt-3 text-muted">{place}</p>
      {root && !folder.exists && <Callout tone="warn">This folder is gone. Its passages stay as last read.</Callout>}
      {files.length > 0 && (
        <FirstOf items={files}>{(file) => <File key={file.path} folder={folder} file={file} />}</FirstOf>
      )}
      {skipped.length > 0 && <Skipped folder={folder} />}
    </Section>
  );
}

function Skipped({ folder }: Props) {
  const reasons = [...new Set(folder.skipped.map(({ reason }) => reason))];
  return (
    <>
      <h3 className="pt-1 font-medium text-muted text-xs">Skipped</h3>
      <Rows>
        {reasons.map((reason) => {
          const paths = folder.skipped.filter((each) => each.reason === reason).map(({ path }) => path);
          const summary = (
            <>
              {/* A button takes the place of the advice for the terminal. */}
              <span className="wrap-anywhere flex-1 text-soft first-letter:uppercase">
                {reason.replace(/; ingest .*/, "")}
              </span>
              <span className="whitespace-nowrap text-muted text-xs">{count(paths.length, "file")}</span>
            </>
          );
          return (
            <Disclosure key={reason} summary={summary}>
              <FirstOf items={paths}>
                {(path) => (
                  <li key={path} className="flex items-center gap-2 py-1 pr-1.5 pl-3">
                    <span className="wrap-anywhere flex-1 font-mono text-xs">{path}</span>
                    <Button look="quiet" aria-label={`Follow ${path}`} onClick={() => follow(folder, path)}>
                      Follow
                    </Button>
                  </li>
                )}
              </FirstOf>
            </Disclosure>
          );
        })}
      </Rows>
    </>
  );
}

function FirstOf<Item>({ items, children }: { items: Item[]; children: (item: Item) => ReactNode }) {
  const [shown, setShown] = useState(AT_FIRST);
  return (
    <>
      <Rows>{items.slice(0, shown).map(children)}</Rows>
      {items.length > shown && (
        <Button onClick={() => setShown(shown + MORE)}>Show {number(Math.min(items.length - shown, MORE))} more</Button>
      )}
    </>
  );
}
