// What it takes to find and read any harness's files.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "shell-quote";
import type { HarnessFile } from "../../core/model/evidence";
import { hookGroups } from "../../core/model/hook-definitions";
import { attempt } from "../../core/util/attempt";
import { list, object, parseJson, text } from "../../core/util/json";
import { withHome } from "../../core/util/recorded-paths";
import type { Disk } from "../system/disk";

export type Candidate = Omit<HarnessFile, "text">;

export const MAX_DEPTH = 4;
export const SCRIPT = /\.(sh|bash|zsh|fish|ps1|cmd|bat|py|rb|pl|php|lua|[cm]?[jt]s)$/i;

function commandWords(command: string, project: string, variables: Record<string, string>): string[] {
  const words = attempt(() => parse(command, { ...variables, HOME: homedir() })) ?? [];
  return words.filter((word) => typeof word === "string").map((word) => resolve(project, withHome(word, homedir())));
}

/** A command also names files that are not its script, such as a log or a file of keys. */
export function hookScripts(
  disk: Disk,
  { path: settings, scope }: Pick<HarnessFile, "path" | "scope">,
  project: string,
  variables: Record<string, string> = {},
  values: unknown = parseJson(disk.read(settings)?.text),
): Candidate[] {
  const quoted = (arg: unknown): string => `"${String(arg).replace(/["\\]/g, "\\$&")}"`;
  return [values, object(values).hooks]
    .flatMap(hookGroups)
    .flatMap(({ hooks }) => hooks)
    .map((hook) => [text(hook.command) ?? "", ...list(hook.args).map(quoted)].join(" "))
    .flatMap((command) => commandWords(command, project, variables))
    .filter((path) => SCRIPT.test(path) || disk.read(path)?.text.startsWith("#!"))
    .map((path) => ({ path, role: "hook_script", scope }));
}

/** Only Markdown is taken for text that a hook may print: any other file could hold keys or logs. */
const NAMED_TEXT = /(?<![\w./~-])[\p{L}\d_./~-]{1,200}\.(?:md|mdc|markdown)\b/gu;
const WRITTEN_TO = />>? ?\S+/g;
const FOLDER_VARIABLE = /(?:\$\w+|[})])["']?\//g;
const MAX_NAMED = 20;

/** The paths that a hook's command or script may mean by the texts that it names. `folders` are where they may start. */
export function textsNamedIn(code: string, folders: string[]): string[] {
  const names = [...new Set(code.replace(WRITTEN_TO, " ").replace(FOLDER_VARIABLE, " ").match(NAMED_TEXT))].slice(
    0,
    MAX_NAMED,
  );
  return names.flatMap((name) => folders.map((folder) => resolve(folder, withHome(name, homedir()))));
}

export function filesBelow(disk: Disk, folder: string, name: RegExp, depth = 0): string[] {
  return disk.entries(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (name.test(entry.name)) return [path];
    const isWorthEntering = !entry.isFile() && depth < MAX_DEPTH && !/^(\.|node_modules$)/.test(entry.name);
    return isWorthEntering ? filesBelow(disk, path, name, depth + 1) : [];
  });
}
