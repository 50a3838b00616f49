// Runs git on a user's repository, only ever to read it.

import { spawnSync } from "node:child_process";
import { devNull } from "node:os";

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 2 ** 29;

/** A repository's configuration can name programs for these. Callers ask for no diffs that a driver could convert. */
const NO_PROGRAMS = ["core.fsmonitor=false", `core.hooksPath=${devNull}`, "log.showSignature=false"];

function environment(): NodeJS.ProcessEnv {
  // Inside a git hook, some of these lead to another repository.
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!EXEC_PATH$|CONFIG_(GLOBAL|NOSYSTEM)$)/.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    NODE_ENV: process.env.NODE_ENV,
    // A partial clone would fetch what it lacks.
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    // Windows would else prefer a git.exe in the repository.
    NoDefaultCurrentDirectoryInExePath: "1",
  };
}

/** What it printed, also where it then failed, as at a missing object. Undefined where that is nothing. */
export function readGit(repository: string, args: string[], input?: string): Buffer | undefined {
  const settings = [...NO_PROGRAMS, "i18n.logOutputEncoding=UTF-8"].flatMap((setting) => ["-c", setting]);
  const { status, stdout } = spawnSync("git", ["-C", repository, "--no-pager", ...settings, ...args], {
    env: environment(),
    input,
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  return status === 0 || stdout?.length ? stdout : undefined;
}

export function gitLines(repository: string, args: string[], input?: string): string[] {
  return readGit(repository, args, input)?.toString().split("\n").filter(Boolean) ?? [];
}
