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
import { PALETTE } from "@/ui/palette";

export type Memory = Schemas["MemoryOut"];
/** As much of a memory as a bulk change needs. */
export type Brief = Schemas["Brief"];
export type MemoryType = Schemas["MemoryType"];

export const TYPES: Record<MemoryType, { icon: LucideIcon; color: string }> = {
  decision: { icon: Signpost, color: PALETTE.violet },
  convention: { icon: Ruler, color: PALETTE.blue },
  fact: { icon: CircleDot, color: PALETTE.teal },
  procedure: { icon: ListOrdered, color: PALETTE.orange },
  snippet: { icon: Braces, color: PALETTE.green },
  preference: { icon: Heart, color: PALETTE.pink },
  identity: { icon: UserRound, color: PALETTE.red },
  project: { icon: FolderKanban, color: PALETTE.gold },
  entity: { icon: Box, color: PALETTE.cyan },
  episode: { icon: CalendarClock, color: PALETTE.grey },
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
