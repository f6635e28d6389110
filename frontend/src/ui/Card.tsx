import clsx from "clsx";
import { type ReactNode, useId } from "react";
import { Sentence } from "./Sentence";

type SectionProps = { title: string; text?: string; actions?: ReactNode; children: ReactNode };

export function Section({ title, text, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 space-y-3">
      <div className="flex items-end justify-between gap-4">
        <div>
          <h2 id={id} className="font-semibold text-[14px]">
            {title}
          </h2>
          {text && (
            <p className="text-muted">
              <Sentence text={text} />
            </p>
          )}
        </div>
        {actions && <div className="flex shrink-0 gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={clsx("min-w-0 rounded-lg border", className)}>{children}</div>;
}

/** `empty` stands in when there are no rows. */
export function Rows({ empty, children }: { empty?: string; children: ReactNode }) {
  if (Array.isArray(children) && !children.length)
    return (
      <p className="rounded-lg border border-dashed px-4 py-5 text-center text-muted">
        <Sentence text={empty ?? ""} />
      </p>
    );
  return <ul className="divide-y rounded-lg border">{children}</ul>;
}

type RowProps = { icon?: ReactNode; title: ReactNode; detail?: ReactNode; children?: ReactNode };

export function Row({ icon, title, detail, children }: RowProps) {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-2.5">
      <div className="flex min-w-0 flex-1 basis-48 items-start gap-3">
        {icon && <span className="flex h-5 items-center text-muted">{icon}</span>}
        <div className="wrap-anywhere min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2 font-medium">{title}</div>
          {detail && <div className="text-muted text-xs leading-5">{detail}</div>}
        </div>
      </div>
      {children && <div className="flex max-w-full items-center gap-2">{children}</div>}
    </li>
  );
}
