import { number, words } from "@/ui/format";
import { PALETTE } from "@/ui/palette";

type Props = {
  counts: Record<string, number>;
  none: string;
  names?: Record<string, string>;
  colorOf?: (key: string) => string;
};

export function Breakdown({ counts, none, names, colorOf }: Props) {
  const rows = Object.entries(counts)
    .filter(([, value]) => value > 0)
    .sort((one, other) => other[1] - one[1]);
  const [largest] = rows;
  if (!largest) return <p className="text-muted">{none}</p>;
  return (
    <ul className="space-y-1">
      {rows.map(([key, value]) => (
        <li key={key} className="relative flex min-h-6.5 items-center justify-between gap-3 px-2">
          <span
            className="absolute inset-y-0 left-0 rounded opacity-20"
            style={{ width: `${(100 * value) / largest[1]}%`, background: colorOf?.(key) ?? PALETTE.grey }}
          />
          <span className="relative">{names?.[key] ?? words(key)}</span>
          <span className="relative text-soft tabular-nums">{number(value)}</span>
        </li>
      ))}
    </ul>
  );
}
