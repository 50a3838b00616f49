// Which of today's hooks a logged run belongs to. A run from before the hook was changed says nothing about it.

import type { HarnessFile } from "../../../../model/evidence";
import { commandLine, type HookDefinition, isNamedBy, theOnly } from "../../../../model/hook-definitions";
import { type Detection, fingerprint, isUntouchedSince } from "../../../../model/interfaces/check";
import type { HookUse, SessionUse } from "../../../../model/session-use";
import { groupBy } from "../../../../util/collections";
import { list } from "../../../../util/json";
import { fitsMasked } from "../../../../util/masked-text";
import { remembered } from "../../../../util/memo";
import { withSlashes } from "../../../../util/recorded-paths";
import { baseName, preview } from "../../../../util/text";
import { allHooks, isInFrontMatter } from "../../common/hooks";
import { isReinsHook } from "../../common/names";
import { runsAtTool } from "../../permissions/rules";

/** Its `scripts` include those that its scripts name. */
export type OwnHook = HookDefinition;

const byFiles = new WeakMap<HarnessFile[], OwnHook[]>();

function withInnerScripts(hook: HookDefinition, known: HarnessFile[]): OwnHook {
  const scripts = new Set(hook.scripts);
  for (const { text, plugin } of scripts)
    for (const script of known)
      if (script.plugin === plugin && text.includes(baseName(script.path))) scripts.add(script);
  return { ...hook, scripts: [...scripts] };
}

/** The user's hooks, without those of Reins. */
export function ownHooks(files: HarnessFile[]): OwnHook[] {
  return remembered(byFiles, files, () => {
    const scripts = files.filter(({ role }) => role === "hook_script");
    return allHooks(files).flatMap((hook) => (isReinsHook(commandLine(hook)) ? [] : withInnerScripts(hook, scripts)));
  });
}

export function isLoggedAs(hook: OwnHook, logged: Pick<HookUse, "event" | "command">): boolean {
  return (
    hook.event === logged.event && (isNamedBy(hook, logged.command) || fitsMasked(logged.command, commandLine(hook)))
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
  if (condition || isInFrontMatter(hook)) return [];
  if (event === "PreToolUse" || event === "PostToolUse")
    return Object.entries(occasions).flatMap(([name, times]) =>
      name.startsWith(":") && runsAtTool(hook, name.slice(1)) ? times : [],
    );
  const isForAll = matcher === "*" || (event === "SessionStart" && matcher.includes("startup"));
  return isForAll && Object.hasOwn(occasions, event) ? (occasions[event] ?? []) : [];
}

/** Each hook once, though it may be written for several matchers or in several files. The runs of two plugins' namesakes cannot be told apart. */
export function distinctHooks(files: HarnessFile[]): OwnHook[] {
  const alike = groupBy(ownHooks(files), ({ event, command, entry }) => fingerprint(event, command, entry.args));
  return [...alike.values()].flatMap((hooks) => theOnly(hooks) ?? []);
}

export function aboutHook({ settings, line, event, command }: OwnHook): Pick<Detection, "path" | "line" | "about"> {
  return { path: settings.path, line, about: `${event}: ${command}` };
}

/** As the subject of a sentence. */
export function nameOfHook({ event, command, entry, asksModel, settings }: OwnHook): string {
  const line = [command, ...list(entry.args)].join(" ");
  const script = asksModel
    ? undefined
    : line.split(/[\s"']+/).findLast((word) => /\.(sh|bash|py|[cm]?[jt]s|rb|ps1)$/.test(word));
  return `The ${event} hook ${script ? baseName(script) : `“${preview(line, 60)}”`}${settings.plugin ? ` of the plugin ${settings.plugin}` : ""}`;
}
