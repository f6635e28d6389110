import type { Schemas } from "@/api/client";
import { Copyable } from "@/ui/Copyable";

const FENCED = /^```.*\n([\s\S]*?)\n```$/m;

export function withoutFences(content: string): string {
  return content.replace(/^```[\w+-]*$/gm, "").trim();
}

/** A memory in full. Whatever it holds is set as text, never as markup. */
export function MemoryBody({ memory }: { memory: Schemas["MemoryDetail"] }) {
  if (memory.procedure) return <Steps {...memory.procedure} />;
  const parts = memory.content.split(FENCED);
  if (memory.type === "snippet" && parts.length === 1) return <Copyable text={memory.content} label="Copy the code" />;
  return (
    <div className="space-y-3">
      {parts.map((part, index) =>
        index % 2 ? (
          <Copyable key={index} text={part} label="Copy the code" />
        ) : (
          part.trim() && (
            <p key={index} className="prose-text text-[15px] leading-6">
              {part.trim()}
            </p>
          )
        ),
      )}
    </div>
  );
}

function Steps({ trigger, steps }: { trigger: string; steps: string[] }) {
  return (
    <div>
      <p className="prose-text font-medium text-[15px] leading-6">{trigger}</p>
      <ol aria-label="Steps" className="mt-3 space-y-2">
        {steps.map((step, index) => (
          <li key={index} className="flex gap-2.5">
            <span
              aria-hidden
              className="size-5 shrink-0 rounded-full bg-chosen text-center font-medium text-soft text-xs leading-5"
            >
              {index + 1}
            </span>
            <span className="prose-text min-w-0">{step}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
