const GROUPS = {
  embedding: /^(embedding|judge)_/,
  llm: /^llm_/,
  gemini: /^gemini_/,
  openai: /^openai_/,
  ollama: /^ollama_/,
  compatible: /^compatible_/,
  team: /^member_/,
  upkeep: /_half_life_|^archive_|^compact_|backup/,
};

export type Group = keyof typeof GROUPS | "other";

export const PROVIDERS = { gemini: "Gemini", openai: "OpenAI", ollama: "Ollama", compatible: "OpenAI-compatible" };

/** A setting that fits no group is still shown, under General. */
export function groupOf(name: string): Group {
  return (Object.entries(GROUPS).find(([, pattern]) => pattern.test(name))?.[0] as Group) ?? "other";
}
