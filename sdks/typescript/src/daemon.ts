/** Finds this user's daemon, or starts it. The Python SDK's `credentials.py` defines the same signatures. */

import { execFile } from "node:child_process";
import { createHmac, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { HelixError } from "./errors.js";

export interface Access {
  url: string;
  token: string;
}

const GREETING_MS = 2000;

export function defaultHome(): string {
  const { HELIX_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (HELIX_HOME) return HELIX_HOME;
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "helix");
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  return join(XDG_DATA_HOME || join(homedir(), usual), "helix");
}

export async function localAccess(home: string, agent: string): Promise<Access> {
  const access = (await greet(home, agent)) ?? (await start(home).then(() => greet(home, agent)));
  if (!access) throw new HelixError("The daemon is not answering.", "Run `helix doctor`.", "unavailable");
  return access;
}

/** No token is sent until the program on the port has shown that it is this home's daemon. */
async function greet(home: string, agent: string): Promise<Access | undefined> {
  try {
    const { port, secret } = JSON.parse(await readFile(join(home, "daemon.json"), "utf8"));
    const sign = (message: string) => createHmac("sha256", secret).update(message).digest("hex");
    const url = `http://127.0.0.1:${Number(port)}`;
    const challenge = randomBytes(16).toString("hex");
    const reply = await fetch(`${url}/hello?${challenge}`, {
      redirect: "error",
      signal: AbortSignal.timeout(GREETING_MS),
    });
    if ((await reply.text()) !== sign(`hello ${port} ${challenge}`)) return undefined;
    return { url, token: `hxl_${sign(`agent ${agent}`)}.${percentEncoded(agent)}` };
  } catch {
    return undefined;
  }
}

async function start(home: string): Promise<void> {
  try {
    await promisify(execFile)("helix", ["status"], { env: { ...process.env, HELIX_HOME: home }, windowsHide: true });
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim();
    if (said) throw new HelixError(said, "", "unavailable");
    throw new HelixError(
      "Helix is not running, and `helix` is not on the PATH.",
      "Start it with `helix`.",
      "unavailable",
    );
  }
}

/** As Python's `quote` does it, since the daemon compares the whole token. */
function percentEncoded(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
