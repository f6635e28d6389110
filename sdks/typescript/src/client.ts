import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { type Access, defaultHome, localAccess } from "./daemon.js";
import { HelixError } from "./errors.js";
import type {
  About,
  Created,
  Forgotten,
  Found,
  MemoryType,
  Noted,
  Page,
  Procedures,
  Scope,
  Written,
} from "./replies.js";

/** With `agent`, it finds or starts this user's daemon. With `url` and `token`, it needs no access to the home. */
export type HelixOptions = ({ agent: string; home?: string } | Access) & {
  /** Decides the scope of calls that name none. Default: the current folder. */
  folder?: string;
};

interface Scoped {
  scope?: Scope;
}

const ATTEMPTS = 3;
const TIMEOUT_MS = 300_000;

/** The ten operations. Each takes and returns what the MCP tool of the same name does. */
export class Helix {
  readonly #access: () => Promise<Access>;
  readonly #folder: string;

  constructor(options: HelixOptions) {
    this.#folder = options.folder === "" ? "" : resolve(options.folder ?? ".");
    if ("agent" in options) {
      this.#access = () => localAccess(resolve(options.home ?? defaultHome()), options.agent);
      return;
    }
    const url = /^http:\/\/(127\.0\.0\.1|localhost):\d+(?=\/|$)/.exec(options.url)?.[0];
    if (!url || !options.token?.trim()) {
      const hint = "`helix token NAME` prints one and `helix status` the other.";
      throw new HelixError("This needs a token and a `url` on this machine.", hint, "invalid");
    }
    this.#access = async () => ({ url, token: options.token.trim() });
  }

  search(
    query: string,
    options: Scoped & { k?: number; types?: MemoryType[]; budget_tokens?: number; as_of?: Date | string } = {},
  ): Promise<Found> {
    return this.#call("search", { query, ...options });
  }

  /** A briefing in Markdown, for the start of a conversation. */
  async context(options: Scoped & { budget_tokens?: number; task?: string } = {}): Promise<string> {
    return (await this.#call<{ context: string }>("context", options)).context;
  }

  /** Without `type`, `content` is a slice of conversation, of which Helix keeps what is lasting. */
  write(
    content: string,
    options: Scoped & { type?: MemoryType; source?: string; replaces?: string } = {},
  ): Promise<Written> {
    return this.#call("write", { content, ...options });
  }

  note(text: string, options: Scoped & { replaces?: string } = {}): Promise<Noted> {
    return this.#call("note", { text, ...options });
  }

  forget(which: Scoped & ({ id: string } | { query: string })): Promise<Forgotten> {
    return this.#call("forget", which);
  }

  list(options: Scoped & { type?: MemoryType; limit?: number; cursor?: string } = {}): Promise<Page> {
    return this.#call("list", options);
  }

  relate(fromId: string, toId: string, relation: string): Promise<Created> {
    return this.#call("relate", { from_id: fromId, to_id: toId, relation });
  }

  about(subject: string, options: Scoped & { k?: number } = {}): Promise<About> {
    return this.#call("about", { subject, ...options });
  }

  how(situation: string, options: Scoped & { k?: number } = {}): Promise<Procedures> {
    return this.#call("how", { situation, ...options });
  }

  learn(trigger: string, steps: string[], options: Scoped = {}): Promise<Created> {
    return this.#call("learn", { trigger, steps, ...options });
  }

  async #call<Reply>(name: string, values: object): Promise<Reply> {
    // One key for every attempt, so that a write that is sent again is stored once.
    const headers = {
      "Content-Type": "application/json",
      "Idempotency-Key": randomUUID(),
      "X-Helix-Folder": encodeURIComponent(this.#folder),
    };
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { url, token } = await this.#access();
      const answer = await fetch(`${url}/api/v1/tools/memory_${name}`, {
        method: "POST",
        headers: { ...headers, Authorization: `Bearer ${token}` },
        body: JSON.stringify(values),
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
        .then(async (response) => ({ ok: response.ok, body: await response.json() }))
        .catch(() => undefined);
      if (answer?.ok) return answer.body as Reply;
      const problem = (answer?.body as { error?: HelixError } | undefined)?.error;
      if (problem) throw new HelixError(problem.message, problem.hint, problem.code);
    }
    throw new HelixError("The daemon did not answer.", "Check it with `helix doctor`.", "unavailable");
  }
}
