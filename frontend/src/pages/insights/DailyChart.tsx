import { Bar, CartesianGrid, ComposedChart, Legend, Line, Tooltip, XAxis, YAxis } from "recharts";

type Props = { days: { day: string }[]; series: { key: string; name: string; color: string }[]; asLines?: boolean };

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
const TOOLTIP = {
  background: "var(--color-raised)",
  border: "1px solid var(--color-edge)",
  borderRadius: 8,
  fontSize: 12,
};

export function DailyChart({ days, series, asLines }: Props) {
  return (
    <ComposedChart
      responsive
      data={days}
      width="100%"
      height={190}
      margin={{ top: 8, right: 8 }}
      aria-label={series.map(({ name }) => name).join(" and ")}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis dataKey="day" tickFormatter={dayName} minTickGap={32} {...AXIS} />
      <YAxis width={44} tickFormatter={COMPACT.format} niceTicks="snap125" allowDecimals={false} {...AXIS} />
      <Tooltip
        contentStyle={TOOLTIP}
        itemStyle={{ color: "var(--color-ink)" }}
        labelFormatter={(day) => dayName(String(day))}
        cursor={{ stroke: "var(--color-edge)" }}
        isAnimationActive={false}
      />
      {series.length > 1 && (
        <Legend
          iconType="circle"
          iconSize={7}
          itemSorter={null}
          formatter={(name) => <span className="text-muted text-xs">{name}</span>}
        />
      )}
      {series.map(({ key, name, color }) =>
        asLines ? (
          <Line
            key={key}
            dataKey={key}
            name={name}
            stroke={color}
            strokeWidth={2}
            dot={{ r: 2, fill: color }}
            connectNulls
            isAnimationActive={false}
          />
        ) : (
          <Bar
            key={key}
            dataKey={key}
            name={name}
            fill={color}
            radius={[2, 2, 0, 0]}
            maxBarSize={28}
            isAnimationActive={false}
          />
        ),
      )}
    </ComposedChart>
  );
}

function dayName(day: string): string {
  return new Date(day).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
}
