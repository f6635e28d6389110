export function Progress({ label, fraction }: { label: string; fraction: number }) {
  const value = Math.round(Math.min(fraction, 1) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value}
      className="h-1.5 overflow-hidden rounded-full bg-chosen"
    >
      <div className="h-full rounded-full bg-accent transition-[width]" style={{ width: `${value}%` }} />
    </div>
  );
}
