import { Failure } from "./Callout";
import { Progress } from "./Progress";

export function TaskState({
  label,
  task,
}: {
  label: string;
  task: { isPending: boolean; fraction: number; error: unknown };
}) {
  return task.isPending ? <Progress label={label} fraction={task.fraction} /> : <Failure error={task.error} />;
}
