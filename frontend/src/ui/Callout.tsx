import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/api/errors";
import { TONES, type Tone } from "./Badge";
import { Sentence } from "./Sentence";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Callout({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === "bad" ? "alert" : "status"} className={clsx("flex gap-2 rounded-lg px-3 py-2", TONES[tone])}>
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  const { message, hint } = ApiError.of(error);
  return (
    <Callout tone="bad">
      <Sentence text={`${message} ${hint}`} />
    </Callout>
  );
}
