export type MemoryType =
  | "identity"
  | "preference"
  | "project"
  | "decision"
  | "convention"
  | "snippet"
  | "procedure"
  | "entity"
  | "episode"
  | "fact";

export type Scope = "global" | `project:${string}`;

export interface Replaced {
  id: string;
  content: string;
}

/** Any reply may name the memories that the judge has just retired for this agent's notes. */
export interface Reply {
  secrets_removed?: number;
  retired?: (Replaced & { by: string; hint: string })[];
}

/** A trimmed budget leaves out `confidence` and `updated`, and at tier C `type` and `scope` too. */
export interface Memory {
  id: string;
  content: string;
  source: string;
  type?: MemoryType;
  scope?: Scope;
  confidence?: number;
  updated?: string;
  said?: string;
  ended?: string;
  conflicts_with?: string[];
  outdated?: string;
  code_changed?: string;
  renamed?: string;
  edited?: string;
  file_says?: string;
  via?: string;
  replaced?: Replaced[];
  packages?: string[];
}

export interface Found extends Reply {
  memories: Memory[];
  notice?: string;
}

export interface RelatedMemory {
  id: string;
  content: string;
  source: string;
  relation: string;
  from: string;
  to: string;
  via?: string;
}

export interface RelatedEntity {
  name: string;
  kind: string;
  memories: number;
}

export interface About extends Found {
  related: (RelatedMemory | RelatedEntity)[];
}

export interface Page extends Reply {
  memories: Memory[];
  next_cursor?: string;
  notice?: string;
}

export interface Written extends Reply {
  ids: string[];
  status: "stored" | "queued" | "skipped";
  reason?: string;
}

export interface Created extends Reply {
  id: string;
}

export interface Noted extends Created {
  similar?: Memory[];
}

export interface Forgotten extends Reply {
  removed: string[];
  candidates?: Memory[];
  in_review?: string[];
  notice?: string;
}

export interface Procedure {
  id: string;
  trigger: string;
  steps: string[];
  source: string;
  confidence: number;
}

export interface Procedures extends Reply {
  procedures: Procedure[];
  notice?: string;
}
