import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/api/errors";
import { Button } from "./Button";
import { Empty } from "./Empty";

type Props<T> = {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  children: (data: T) => ReactNode;
};

/** A query's data, or its loading or error state. What was on screen stays while the daemon or its database is away. */
export function Loaded<T>({ query, children }: Props<T>) {
  const error = query.error ? ApiError.of(query.error) : null;
  const isAway = error?.code === "unreachable" || error?.code === "unavailable";
  if (query.data !== undefined && (!error || isAway)) return children(query.data);
  if (!error) return <Skeleton />;
  return (
    <Empty icon={CircleAlert} title={error.message} text={error.hint}>
      <Button onClick={() => query.refetch()}>Try again</Button>
    </Empty>
  );
}

export function Skeleton() {
  return (
    <div role="status" aria-label="Loading" className="w-full space-y-5 p-5 motion-safe:animate-pulse">
      {["w-3/5", "w-4/5", "w-2/5", "w-2/3"].map((width) => (
        <div key={width} className={`h-3 rounded bg-chosen ${width}`} />
      ))}
    </div>
  );
}
