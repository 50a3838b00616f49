import { type ExecFileOptions, execFile } from "node:child_process";
import { builtFile } from "./built-file";

const PROGRESS = /^[\w ]+ \d+%\n/gm;

/** Runs a command in a process of its own, and gives its output. Throws what the command said where it fails. */
export function runReins(words: string[], options: Pick<ExecFileOptions, "env" | "signal"> = {}): Promise<string> {
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [builtFile("reins.js"), ...words], options, (error, output, messages) =>
      error
        ? reject(new Error(messages.replace(PROGRESS, "").replace(/^reins: /gm, "") || error.message))
        : resolve(output),
    ),
  );
}
