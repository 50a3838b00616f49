// Which of today's hooks a logged run belongs to. A run from before the hook was changed says nothing about it.

import type { HarnessFile } from "../../../../model/evidence";
import { type HookDefinition, hookDefinitions, hookGroups } from "../../../../model/hook-definitions";
import { type Detection, fingerprint, isUntouchedSince } from "../../../../model/interfaces/check";
import type { HookUse, SessionUse } from "../../../../model/session-use";
import { uniqueBy } from "../../../../util/collections";
import { type JsonObject, list, parseJson } from "../../../../util/json";
import { fitsMasked } from "../../../../util/masked-text";
import { remembered } from "../../../../util/memo";
import { withSlashes } from "../../../../util/recorded-paths";
import { baseName, preview } from "../../../../util/text";
import { isReinsHook } from "../../common/names";
import { runsAtTool } from "../../permissions/rules";

/** Its `scripts` include those that its scripts name. */
export interface OwnHook extends HookDefinition {
  /** As it is written in the settings. */
  entry: JsonObject;
}

const byFiles = new WeakMap<HarnessFile[], OwnHook[]>();

function withEntry(hook: HookDefinition, known: HarnessFile[]): OwnHook {
  const entry = hookGroups(parseJson(hook.settings.text))
    .filter(({ event, matcher }) => event === hook.event && matcher === hook.matcher)
    .flatMap(({ hooks }) => hooks)
    .find((fields) => Object.values(fields).includes(hook.command));
  const scripts = new Set(hook.scripts);
  const addNamed = (source: string): void => {
    for (const script of known) if (source.includes(baseName(script.path))) scripts.add(script);
  };
  addNamed(list(entry?.args).join(" "));
  for (const script of scripts) addNamed(script.text);
  return { ...hook, entry: entry ?? {}, scripts: [...scripts] };
}

/** The user's hooks, without those of Reins. */
export function ownHooks(files: HarnessFile[]): OwnHook[] {
  return remembered(byFiles, files, () => {
    const scripts = files.filter(({ role }) => role === "hook_script");
    return hookDefinitions(files).flatMap((hook) => (isReinsHook(hook.command) ? [] : withEntry(hook, scripts)));
  });
}

/** The client logs a hook that has a status message under that message. */
export function isLoggedAs({ event, command, entry }: OwnHook, logged: Pick<HookUse, "event" | "command">): boolean {
  const names = [[command, ...list(entry.args)].join(" "), entry.statusMessage];
  return (
    event === logged.event &&
    names.some(
      (name) => typeof name === "string" && (fitsMasked(name, logged.command) || fitsMasked(logged.command, name)),
    )
  );
}

export function entryFingerprint({ event, matcher, entry }: OwnHook): string {
  return fingerprint(event, matcher, entry);
}

export function scriptFingerprint({ path, text }: HarnessFile): string {
  return fingerprint(withSlashes(path), text);
}

export function versionOf(hook: OwnHook): HookUse["version"] {
  return {
    entry: hook.settings.isLater ? undefined : entryFingerprint(hook),
    scripts: hook.scripts.filter(({ isLater }) => !isLater).map(scriptFingerprint),
  };
}

/** Where its old entry is not on record, only its command is known to be the same, which `isStrict` does not accept. */
export function isAsItWas(hook: OwnHook, logged: HookUse, at: number, isStrict = false): boolean {
  const { entry, scripts } = logged.version;
  const hasSameEntry = entry ? entry === entryFingerprint(hook) : !isStrict && !hook.entry.statusMessage;
  return (
    isLoggedAs(hook, logged) &&
    (hasSameEntry || isUntouchedSince(at, hook.settings)) &&
    hook.scripts.every((script) => scripts.includes(scriptFingerprint(script)) || isUntouchedSince(at, script))
  );
}

/** When it must have run in a session, whether or not that was logged. */
export function occasionsFor(hook: OwnHook, { occasions }: SessionUse): number[] {
  const { event, matcher = "*", condition } = hook;
  if (condition) return [];
  if (event === "PreToolUse" || event === "PostToolUse")
    return Object.entries(occasions).flatMap(([name, times]) =>
      name.startsWith(":") && runsAtTool(hook, name.slice(1)) ? times : [],
    );
  const isForAll = matcher === "*" || (event === "SessionStart" && matcher.includes("startup"));
  return isForAll && Object.hasOwn(occasions, event) ? (occasions[event] ?? []) : [];
}

/** Each hook once, though it may be written for several matchers or in several files. */
export function distinctHooks(files: HarnessFile[]): OwnHook[] {
  return uniqueBy(ownHooks(files), ({ event, command, entry }) => fingerprint(event, command, entry.args));
}

export function aboutHook({ settings, line, event, command }: OwnHook): Pick<Detection, "path" | "line" | "about"> {
  return { path: settings.path, line, about: `${event}: ${command}` };
}

/** As the subject of a sentence. */
export function nameOfHook({ event, command, entry, asksModel }: OwnHook): string {
  const line = [command, ...list(entry.args)].join(" ");
  const script = asksModel
    ? undefined
    : line.split(/[\s"']+/).findLast((word) => /\.(sh|bash|py|[cm]?[jt]s|rb|ps1)$/.test(word));
  return `The ${event} hook ${script ? baseName(script) : `“${preview(line, 60)}”`}`;
}
