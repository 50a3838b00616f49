import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { DSH } from "../../../core/harnesses/dsh/names";
import type { Client } from "../../clients/client";

const LOG_NAME = /(?:^|[\\/])session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/;

function generationOf(path: string): number | undefined {
  const match = path.match(LOG_NAME);
  return match ? Number(match[1] ?? 0) : undefined;
}

/** The names in one folder, without the logs that a later generation replaces. */
function withoutOlderGenerations<Entry extends { name: string }>(entries: Entry[]): Entry[] {
  const latest = entries.reduce((highest, { name }) => Math.max(highest, generationOf(name) ?? 0), 0);
  return entries.filter(({ name }) => (generationOf(name) ?? latest) === latest);
}

export const dsh: Client = {
  name: DSH,
  logs: {
    variable: "DSH_HOME",
    // PROJECT/ID/session.jsonl.zstd
    folders: (env) => [{ root: resolve(env.DSH_HOME || join(homedir(), ".dsh"), "sessions"), depth: 1 }],
    current: withoutOlderGenerations,
  },
  plainHeaders: /^x-deepseek-harness-(session-id|compact)$/i,
};
