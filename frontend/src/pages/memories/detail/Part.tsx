import type { ReactNode } from "react";

/** A titled list in the panel, left out when it is empty. */
export function Part({ title, children }: { title: string; children?: ReactNode[] }) {
  if (!children?.length) return null;
  return (
    <section aria-label={title}>
      <h2 className="mb-3 font-medium text-muted text-xs">{title}</h2>
      <ul className="space-y-3">{children}</ul>
    </section>
  );
}
