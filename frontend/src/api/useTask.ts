import { useState } from "react";
import { useSubmit } from "./actions";
import { body, client, type Schemas } from "./client";
import { ApiError } from "./errors";

const POLL_MS = 250;

export type Started<Result> = Promise<{ data?: Omit<Schemas["TaskOut"], "result"> & { result: Result | null } }>;

/** Waits for one of the daemon's long operations to end. */
export async function finished<Result>(started: Started<Result>, onProgress?: (fraction: number) => void) {
  let task: Schemas["TaskOut"] = await body(started);
  while (task.state === "running") {
    onProgress?.(task.fraction);
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    task = await body(client.GET("/api/v1/tasks/{task_id}", { params: { path: { task_id: task.id } } }));
  }
  if (task.error) throw new ApiError(task.error.code, task.error.message, task.error.hint);
  return task.result as Result;
}

export function useTask<Result, Input = void>(
  start: (input: Input) => Started<Result>,
  onDone?: (result: Result) => void,
) {
  const [fraction, setFraction] = useState(0);
  const submit = useSubmit(async (input: Input) => {
    setFraction(0);
    const result = await finished(start(input), setFraction);
    onDone?.(result);
    return result;
  });
  return { ...submit, fraction };
}
