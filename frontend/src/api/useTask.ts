import { useState } from "react";
import { useSubmit } from "./actions";
import { body, client, type Schemas } from "./client";
import { ApiError } from "./errors";

const POLL_MS = 250;

/** Runs one of the daemon's long operations to its end, with its progress on the way. */
export function useTask<Result, Input = void>(start: (input: Input) => Promise<{ data?: Schemas["TaskOut"] }>) {
  const [fraction, setFraction] = useState(0);
  const submit = useSubmit(async (input: Input) => {
    setFraction(0);
    let task = await body(start(input));
    while (task.state === "running") {
      setFraction(task.fraction);
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      task = await body(client.GET("/api/v1/tasks/{task_id}", { params: { path: { task_id: task.id } } }));
    }
    if (task.error) throw new ApiError(task.error.code, task.error.message, task.error.hint);
    return task.result as Result;
  });
  return { ...submit, fraction };
}
