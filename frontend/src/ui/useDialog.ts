import { type ReactNode, useState } from "react";

/** Holds the one dialog that a page has open. */
export function useDialog() {
  const [dialog, show] = useState<ReactNode>(null);
  return { dialog, show, close: () => show(null) };
}
