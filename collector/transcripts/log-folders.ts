// Where each harness keeps its session logs.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { configFolder } from "../claude-code/settings";
import { codexHome } from "../codex/config";
import type { Environment } from "../home";

export interface LogFolder {
  root: string;
  /** How many levels of folders may stand between the root and a session's log or its own folder. These are watched. */
  depth: number;
  /** Whether a log, named without its extension, or a folder is this session's. */
  isOf(name: string, session: string): boolean;
}

const isNamedAfter: LogFolder["isOf"] = (name, session) => name === session;
const isRolloutOf: LogFolder["isOf"] = (name, session) => name.endsWith(`-${session}`);

export function logFolders(env: Environment = process.env): LogFolder[] {
  const codex = codexHome(env);
  const dsh = resolve(env.DSH_HOME || join(homedir(), ".dsh"));
  return [
    // PROJECT/ID.jsonl, and PROJECT/ID/ beside it
    { root: join(configFolder(env), "projects"), depth: 1, isOf: isNamedAfter },
    // YEAR/MONTH/DAY/rollout-TIME-ID.jsonl
    { root: join(codex, "sessions"), depth: 3, isOf: isRolloutOf },
    { root: join(codex, "archived_sessions"), depth: 3, isOf: isRolloutOf },
    // PROJECT/ID/session.jsonl.zstd
    { root: join(dsh, "sessions"), depth: 1, isOf: isNamedAfter },
  ];
}
