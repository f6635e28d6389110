import { FileCode } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Part } from "./Part";

export function Anchors({ anchors }: { anchors: Schemas["AnchorOut"][] }) {
  return (
    <Part title="Checked against the code">
      {anchors.map(({ kind, name, path, commit }) => (
        <li key={kind + name} className="flex gap-2.5">
          <FileCode className="mt-0.5 text-muted" />
          <div className="wrap-anywhere min-w-0">
            <span className="font-mono text-xs">{name}</span>
            <p className="text-muted text-xs">
              {[kind, path !== name && path, commit.slice(0, 7)].filter(Boolean).join(" · ")}
            </p>
          </div>
        </li>
      ))}
    </Part>
  );
}
