import type { Schemas } from "@/api/client";
import { PALETTE } from "@/ui/palette";

const PARTS = {
  meaning: PALETTE.teal,
  keywords: PALETTE.blue,
  subject: PALETTE.violet,
  graph: PALETTE.orange,
  standing: PALETTE.grey,
  outdated: PALETTE.red,
};
const SMALLEST_SHOWN = 0.005;

export function ScoreParts({ score, best }: { score: Schemas["ScoreOut"]; best: number }) {
  const parts = Object.entries(PARTS)
    .map(([name, color]) => ({ name, color, value: score[name as keyof typeof PARTS] }))
    .filter(({ value }) => Math.abs(value) >= SMALLEST_SHOWN);
  return (
    <div className="space-y-1 text-muted text-xs tabular-nums">
      <div className="flex items-center gap-3">
        <div className="flex h-1.5 flex-1 gap-px overflow-hidden rounded-full bg-hover">
          {parts.map(({ name, color, value }) => (
            <div key={name} style={{ background: color, width: `${(100 * Math.max(value, 0)) / best}%` }} />
          ))}
        </div>
        <span className="font-medium text-soft">{score.total.toFixed(2)}</span>
      </div>
      <p className="flex flex-wrap gap-x-3">
        {parts.map(({ name, color, value }) => (
          <span key={name} className="flex items-center gap-1">
            <span className="size-1.5 rounded-full" style={{ background: color }} />
            {name} {value.toFixed(2)}
          </span>
        ))}
      </p>
    </div>
  );
}
