import { useSyncExternalStore } from "react";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const KEY = "helix-theme";
const CHANGED = "helix-theme-changed";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

root.dataset.theme = localStorage.getItem(KEY) ?? "system";

export function setTheme(theme: Theme): void {
  localStorage.setItem(KEY, theme);
  root.dataset.theme = theme;
  dispatchEvent(new Event(CHANGED));
}

function subscribe(notify: () => void) {
  addEventListener(CHANGED, notify);
  systemDark.addEventListener("change", notify);
  return () => {
    removeEventListener(CHANGED, notify);
    systemDark.removeEventListener("change", notify);
  };
}

export function useTheme() {
  const theme = useSyncExternalStore(subscribe, () => root.dataset.theme as Theme);
  const prefersDark = useSyncExternalStore(subscribe, () => systemDark.matches);
  return { theme, isDark: theme === "system" ? prefersDark : theme === "dark" };
}
