import { Dialog } from "radix-ui";
import { useEffect, useState } from "react";
import { Toaster } from "sonner";
import { tinykeys } from "tinykeys";
import { useLocation } from "wouter";
import { undoLatest } from "@/api/actions";
import { useLiveUpdates } from "@/api/live";
import { Composer } from "@/memory/Composer";
import { Modal } from "@/ui/Dialog";
import { useHotkeys } from "@/ui/useHotkeys";
import { Notices } from "./Notices";
import { OpenOverlay, type Overlay } from "./overlays";
import { Palette } from "./Palette";
import { PAGES } from "./pages";
import { Routes } from "./Routes";
import { Shortcuts } from "./Shortcuts";
import { Sidebar } from "./Sidebar";
import { TeamMark } from "./TeamMark";
import { useTheme } from "./theme";

export function Shell() {
  const isConnected = useLiveUpdates();
  const [overlay, open] = useState<Overlay | null>(null);
  const [, navigate] = useLocation();
  const { theme } = useTheme();
  const close = () => open(null);

  useHotkeys({
    c: () => open("composer"),
    "Shift+?": () => open("shortcuts"),
    "$mod+z": undoLatest,
    ...Object.fromEntries(PAGES.map((page) => [`g ${page.key}`, () => navigate(page.path)])),
  });
  useEffect(() => {
    const togglePalette = (event: KeyboardEvent) => {
      event.preventDefault();
      open((current) => (current === "palette" ? null : (current ?? "palette")));
    };
    return tinykeys(window, { "$mod+k": togglePalette });
  }, []);

  return (
    <OpenOverlay value={open}>
      <div className="flex h-dvh">
        <div className="hidden w-56 shrink-0 md:block">
          <Sidebar isConnected={isConnected} />
        </div>
        <main className="relative flex min-w-0 flex-1 flex-col overflow-hidden bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-xs">
          <TeamMark />
          <Notices isConnected={isConnected} />
          <Routes />
        </main>
      </div>
      {overlay === "palette" && <Palette />}
      {overlay === "composer" && <Composer onClose={close} />}
      {overlay === "shortcuts" && <Shortcuts onClose={close} />}
      {overlay === "menu" && (
        <Modal onClose={close} className="inset-y-0 left-0 w-64">
          <Dialog.Title className="sr-only">Menu</Dialog.Title>
          <Sidebar isConnected={isConnected} />
        </Modal>
      )}
      <Toaster
        theme={theme}
        position="bottom-right"
        toastOptions={{ className: "font-sans pointer-events-auto bg-raised! text-ink! border-edge! py-3!" }}
      />
    </OpenOverlay>
  );
}
