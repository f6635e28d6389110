const NUMBER = new Intl.NumberFormat("en");
const MOMENT = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const UNITS: [seconds: number, suffix: string][] = [
  [86_400, "d"],
  [3600, "h"],
  [60, "m"],
];

export function number(value: number): string {
  return NUMBER.format(value);
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function memories(value: number): string {
  return count(value, "memory", "memories");
}

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** `depends_on` becomes `Depends on`. */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function moment(iso: string): string {
  return MOMENT.format(new Date(iso));
}

export function ago(iso: string, now: number): string {
  const date = new Date(iso);
  const seconds = (now - date.getTime()) / 1000;
  if (seconds > 300 * 86_400) return date.toLocaleDateString("en", { month: "short", year: "numeric" });
  if (seconds > 30 * 86_400) return date.toLocaleDateString("en", { month: "short", day: "numeric" });
  const unit = UNITS.find(([size]) => seconds >= size);
  return unit ? `${Math.floor(seconds / unit[0])}${unit[1]} ago` : "just now";
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), 3);
  return `${Number((size / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}
