// Which rules a project's settings enforce today, and what that has stopped.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Guarded, type GuardedRule, readGuarded } from "../../../core/analysis/rules/guard";
import type { RuleHistory } from "../../../core/analysis/rules/history";
import { momentsOf, mustAsk, obstacleTo, permissionsFor } from "../../../core/analysis/rules/mechanisms";
import type { Entry } from "../../../core/analysis/rules/rule-set";
import { HARNESSES } from "../../../core/harnesses";
import type { Enforced, Stop } from "../../../core/model/enforcement";
import type { Behavior } from "../../../core/model/health";
import type { Denials, RuleHook } from "../../../core/model/interfaces/lesson-home";
import type { JudgedRule, Rule, Rules } from "../../../core/model/rules";
import { attempt } from "../../../core/util/attempt";
import { uniqueBy } from "../../../core/util/collections";
import { preview } from "../../../core/util/text";
import { committedTexts } from "../../git/file-versions";
import { MAX_FILE_BYTES } from "../../system/disk";
import { readText, statsOf } from "../../system/home";

export function mechanisms(): { denials: Denials; hook: RuleHook } {
  for (const { lessons: { denials, ruleHook: hook } = {} } of HARNESSES) if (denials && hook) return { denials, hook };
  throw new Error("Reins can write hooks for no agent.");
}

/** Throws where the text is not that of the hook's rules. */
export function guardedIn(text: string): Guarded {
  const guarded = text.trim() === "" ? { rules: [], scripts: {}, prefixes: [] } : readGuarded(text);
  if (!Array.isArray(guarded?.rules) || !guarded.rules.every((rule) => typeof rule?.text === "string"))
    throw new Error("It has no list of rules.");
  return guarded;
}

/** A colleague's history may give the same rule another id. */
export function isSameRule(guarded: GuardedRule, { id, path, text }: Entry): boolean {
  return guarded.id === id || (guarded.path === path && guarded.text === text);
}

/** The list of the settings that holds all of a rule's permission rules. A deny rule wins over an ask rule. */
export function listHolding(settings: string, entry: Entry): { rules: string; behavior: Behavior } | undefined {
  const { denials, hook } = mechanisms();
  const rules = permissionsFor(entry.compiled, denials, hook.shell);
  if (!rules) return undefined;
  const behaviors: Behavior[] = mustAsk(entry) ? ["deny", "ask"] : ["deny"];
  const behavior = behaviors.find((own) => attempt(() => denials.add(settings, rules, own)) === settings);
  return behavior && { rules, behavior };
}

function stopsBy({ sessions }: RuleHistory, names: string[]): Stop[] {
  const all = sessions.flatMap(({ session, root, stops = [] }) =>
    stops.flatMap(({ by, ...stop }) => (by.some((name) => names.includes(name)) ? { root, session, ...stop } : [])),
  );
  // A fork holds the rounds before it too.
  return uniqueBy(all, ({ root, round, call }) => `${root} ${round} ${call}`)
    .map(({ root: _root, ...stop }) => stop)
    .sort((a, b) => b.at - a.at);
}

/** `guarded` is undefined where the hook's data is malformed. */
export function enforcementIn(
  project: string,
  entries: Entry[],
  history: RuleHistory,
): { guarded?: GuardedRule[]; enforced: Map<string, Pick<Rule, "enforced" | "obstacle">> } {
  const { denials, hook } = mechanisms();
  const read = (name: string): string => readText(join(project, name)) ?? "";
  const [settings, permissions] = [read(hook.file), read(denials.file)];
  const guarded = read(hook.script) === "" ? [] : attempt(() => guardedIn(read(hook.data)).rules);
  const enforcedOf = (entry: Entry): Enforced | undefined => {
    const own = guarded?.find((rule) => isSameRule(rule, entry));
    if (own && attempt(() => hook.add(settings, own.compiled.flatMap(momentsOf))) === settings) {
      const isCurrent =
        own.asks === mustAsk(entry) && isDeepStrictEqual(own.checks, JSON.parse(JSON.stringify(entry.checks)));
      return { by: "hook", asks: own.asks, isCurrent, caught: stopsBy(history, [own.id]) };
    }
    const held = listHolding(permissions, entry);
    if (!held) return undefined;
    const caught = stopsBy(history, held.rules.split(/(?<=\)), /));
    return { by: "permission", asks: held.behavior === "ask" || undefined, isCurrent: true, caught };
  };
  const enforced = new Map(
    entries.map((entry) => [entry.id, { enforced: enforcedOf(entry), obstacle: obstacleTo(entry) }]),
  );
  return { guarded, enforced };
}

/** By the commits of the file that holds the mechanism, and by when that file was saved. */
export function enforcedSince(project: string, entry: Entry, { by }: Enforced): JudgedRule["change"] {
  const { denials, hook } = mechanisms();
  const file = by === "hook" ? hook.data : denials.file;
  const holds = (text: string): boolean =>
    by === "hook"
      ? guardedIn(text).rules.some((rule) => isSameRule(rule, entry))
      : listHolding(text, entry) !== undefined;
  const versions = committedTexts(project, [file], MAX_FILE_BYTES);
  const without = versions.findIndex(({ text }) => !attempt(() => holds(text)));
  const first = versions[(without < 0 ? versions.length : without) - 1];
  const savedAt = statsOf(join(project, file))?.mtime.getTime() ?? Date.now();
  return { changedAt: Math.min(savedAt, first?.at ?? savedAt), commit: first?.commit };
}

export function withEnforcement(report: Rules, entries: Entry[], history: RuleHistory): Rules {
  const { guarded, enforced } = enforcementIn(report.project, entries, history);
  const messages = guarded
    ?.filter((rule) => !entries.some((entry) => isSameRule(rule, entry)))
    .map(
      ({ id, text }) =>
        `The hook still enforces "${preview(text, 60)}", which is no longer a rule. To stop that, run reins rules --unenforce ${id}.`,
    ) ?? ["This file is malformed, so the hook enforces nothing."];
  return {
    ...report,
    rules: report.rules.map((rule) => ({ ...rule, ...enforced.get(rule.id) })),
    problems: [...report.problems, ...messages.map((message) => ({ path: mechanisms().hook.data, line: 1, message }))],
  };
}
