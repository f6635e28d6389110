import { createContext, useContext } from "react";

export type Overlay = "palette" | "composer" | "shortcuts" | "menu";

export const OpenOverlay = createContext<(overlay: Overlay | null) => void>(() => {});

/** Opens one of the dialogs that every page shares, or closes it with null. */
export function useOverlay() {
  return useContext(OpenOverlay);
}
