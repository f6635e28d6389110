import { useSyncExternalStore } from "react";
import { ago, moment } from "./format";

const TICK_MS = 30_000;

function onTick(notify: () => void) {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

export function Time({ at, className }: { at: string; className?: string }) {
  const text = useSyncExternalStore(onTick, () => ago(at, Date.now()));
  return (
    <time dateTime={at} title={moment(at)} className={`whitespace-nowrap ${className ?? ""}`}>
      {text}
    </time>
  );
}
