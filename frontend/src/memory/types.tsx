import {
  Box,
  Braces,
  CalendarClock,
  CircleDot,
  FolderKanban,
  Heart,
  ListOrdered,
  type LucideIcon,
  Ruler,
  Signpost,
  UserRound,
} from "lucide-react";
import type { Schemas } from "@/api/client";
import type { Choice } from "@/ui/Choices";
import { words } from "@/ui/format";

export type Memory = Schemas["MemoryOut"];
export type MemoryType = Schemas["MemoryType"];

/** Mid tones, which read on both themes. They are for marks, never for text. */
export const TYPES: Record<MemoryType, { icon: LucideIcon; color: string }> = {
  decision: { icon: Signpost, color: "#8b6cf0" },
  convention: { icon: Ruler, color: "#3b8bea" },
  fact: { icon: CircleDot, color: "#17a394" },
  procedure: { icon: ListOrdered, color: "#e07a2a" },
  snippet: { icon: Braces, color: "#6aa52b" },
  preference: { icon: Heart, color: "#e0589b" },
  identity: { icon: UserRound, color: "#e25555" },
  project: { icon: FolderKanban, color: "#c4961a" },
  entity: { icon: Box, color: "#22a2c9" },
  episode: { icon: CalendarClock, color: "#858d9b" },
};

export function TypeIcon({ type }: { type: string }) {
  const { icon: Icon, color } = TYPES[type as MemoryType] ?? TYPES.fact;
  return <Icon color={color} />;
}

export const TYPE_CHOICES: Choice[] = Object.keys(TYPES).map((type) => ({
  value: type,
  label: words(type),
  icon: <TypeIcon type={type} />,
}));
