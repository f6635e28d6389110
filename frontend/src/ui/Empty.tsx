import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "./Sentence";

type Props = { icon: LucideIcon; title: string; text: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: Props) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-14 text-center">
      <div className="mb-4 rounded-xl border bg-raised p-3 text-muted shadow-xs">
        <Icon className="size-5" />
      </div>
      <h2 className="font-semibold text-[15px]">
        <Sentence text={title} />
      </h2>
      <p className="mt-1 text-balance text-muted">
        <Sentence text={text} />
      </p>
      {children && <div className="mt-5 flex gap-2">{children}</div>}
    </div>
  );
}
