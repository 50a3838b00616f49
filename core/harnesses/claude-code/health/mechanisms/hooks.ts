// A harness's hooks, each with the code that it runs.

import type { HarnessFile } from "../../../../model/evidence";
import { hookGroups } from "../../../../model/hook-definitions";
import type { Subject } from "../../../../model/interfaces/check";
import { append } from "../../../../util/collections";
import { type JsonObject, object, parseJson, text } from "../../../../util/json";
import { remembered } from "../../../../util/memo";
import { folderOf } from "../../../../util/recorded-paths";
import { declarationsOf } from "../../common/declarations";
import { type Code, codeOf } from "./code";
import { EVENTS } from "./events";
import { languageOf } from "./interpreters";
import { type Launch, launchesOf } from "./launches";

export interface Hook {
  event: string;
  matcher?: string;
  fields: JsonObject;
  file: HarnessFile;
  lineOf(field: string): number;
  /** Empty for a hook of another type. */
  command: string;
  scripts: Launch[];
  /** What its shell scripts start in their turn. */
  inner: Launch[];
  /** The command, the code within it, and then its scripts. */
  code: Code[];
}

const bySubject = new WeakMap<Subject, Hook[]>();

function variablesFor({ role, path }: HarnessFile, { project, home }: Subject): Map<string, string> {
  const own = role === "skill" ? { CLAUDE_PLUGIN_ROOT: folderOf(path) } : {};
  return new Map(Object.entries({ CLAUDE_PROJECT_DIR: project, PWD: project, HOME: home, ...own }));
}

function argsOf({ args }: JsonObject): string[] | undefined {
  return Array.isArray(args) ? args.map(String) : undefined;
}

/** The scripts that it starts while the agent is in that folder. */
export function scriptsFrom(folder: string, { command, fields, file }: Hook, subject: Subject): Launch[] {
  return launchesOf(command, argsOf(fields), variablesFor(file, subject).set("PWD", folder), subject).scripts;
}

/** The variables that the settings' `env` gives. */
export function givenVariables({ files }: Subject): JsonObject {
  const settings = files.filter(({ role }) => role === "settings");
  return Object.fromEntries(settings.flatMap((file) => Object.entries(object(object(parseJson(file.text)).env))));
}

function readHooks(subject: Subject): Hook[] {
  const read = new Map<string, Code | undefined>();
  const scriptAt = (path: string): Code | undefined => {
    const source = read.has(path) ? undefined : subject.tree.read(path);
    if (source) read.set(path, codeOf(source, languageOf(path, source), { path, text: source }));
    return read.get(path);
  };
  return declarationsOf(subject.files).flatMap(({ file, values, lineOf }) =>
    hookGroups(values)
      .filter(({ event }) => EVENTS.has(event))
      .flatMap(({ event, matcher, hooks, at }) =>
        hooks.map((fields, index): Hook => {
          const lineOfField = (field: string): number => lineOf([...at, "hooks", index, field]);
          const command = text(fields.command) ?? "";
          const args = argsOf(fields);
          const { scripts, inner, snippets } = launchesOf(command, args, variablesFor(file, subject), subject);
          const line = lineOfField("command");
          const code = [
            ...(args ? [] : [codeOf(command, fields.shell === "powershell" ? "other" : "shell", file, line)]),
            ...snippets.map(({ code, language }) => codeOf(code, language, file, line)),
            ...new Set(scripts.flatMap(({ path }) => scriptAt(path) ?? [])),
          ];
          return { event, matcher, fields, file, lineOf: lineOfField, command, scripts, inner, code };
        }),
      ),
  );
}

export function hooksOf(subject: Subject): Hook[] {
  return remembered(bySubject, subject, () => readHooks(subject));
}

/** Each piece of code once, with all the hooks that run it. */
export function codeInUse(subject: Subject): [Code, Hook[]][] {
  const users = new Map<Code, Hook[]>();
  for (const hook of hooksOf(subject)) for (const code of hook.code) append(users, code, hook);
  return [...users];
}
