// Where each harness keeps its session logs.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { configFolder } from "../harnesses/claude-code/settings";
import { codexHome } from "../harnesses/codex/config";
import type { Environment } from "../system/home";

export interface LogFolder {
  root: string;
  /** How many levels of folders may stand between the root and a session's log or its own folder. These are watched. */
  depth: number;
  /** The session that a folder, or a log without its extension, is named after. */
  sessionOf(name: string): string;
}

const wholeName = (name: string): string => name;
const afterTime = (name: string): string => name.replace(/^rollout-(?:[\d-]{10}T[\d-]{8}-)?/, "");

export function logFolders(env: Environment = process.env): LogFolder[] {
  const codex = codexHome(env);
  const dsh = resolve(env.DSH_HOME || join(homedir(), ".dsh"));
  return [
    // PROJECT/ID.jsonl, and PROJECT/ID/ beside it
    { root: join(configFolder(env), "projects"), depth: 1, sessionOf: wholeName },
    // YEAR/MONTH/DAY/rollout-TIME-ID.jsonl
    { root: join(codex, "sessions"), depth: 3, sessionOf: afterTime },
    { root: join(codex, "archived_sessions"), depth: 3, sessionOf: afterTime },
    // PROJECT/ID/session.jsonl.zstd
    { root: join(dsh, "sessions"), depth: 1, sessionOf: wholeName },
  ];
}
