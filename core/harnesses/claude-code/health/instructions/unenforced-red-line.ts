import type { HarnessFile } from "../../../../model/evidence";
import { type HookDefinition, hookDefinitions } from "../../../../model/hook-definitions";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { groupBy } from "../../../../util/collections";
import { preview } from "../../../../util/text";
import { HOOK_VARIABLES } from "../../common/hooks";
import { evaluate, isRestricted, readPermissions } from "../../permissions";
import { runsAtTool } from "../../permissions/rules";
import { askedLinesOf, permissionRulesOf, redLinesOf } from "../files/red-lines";
import { hookedChecks, isRuleHook } from "./hooked-checks";
import { enforcedSteps, hookSnippet, unenforcedSteps } from "./required-steps";

/** A call that the rule would deny, and the words that a hook against it could hardly do without. */
function breachOf(rule: string, project: string): { tool: string; input: object; words: string[] } {
  const [, tool = "", pattern = ""] = rule.match(/^(\w+)\((.*)\)$/) ?? [];
  const words = pattern.match(/[\p{L}\d_]{2,}/gu) ?? [];
  if (tool === "Bash")
    return {
      tool,
      words,
      input: { command: pattern.replace(/ ?\*$/, "").replace("push *", "push origin").replace("*", "commit") },
    };
  const path = pattern.replace(/^\*\*\//, "").replace(/\*+/g, "x");
  return { tool, words: words.slice(-2), input: { file_path: `${project}/${path}` } };
}

function mayGuard(hook: HookDefinition, tool: string, words: string[]): boolean {
  if (hook.event !== "PreToolUse" || !runsAtTool(hook, tool) || isRuleHook(hook)) return false;
  const source = [hook.command, hook.condition, ...hook.scripts.map(({ text }) => text)].join("\n").toLowerCase();
  return words.every((word) => source.includes(word.toLowerCase()));
}

/** Tells whether nothing stops what a permission rule would deny. */
function openness(subject: Subject): (rule: string) => boolean {
  const { files, project, home } = subject;
  const [permissions, hooks] = [readPermissions(files), hookDefinitions(files, HOOK_VARIABLES)];
  const hooked = hookedChecks(subject).flatMap(permissionRulesOf);
  return (rule) => {
    const { tool, input, words } = breachOf(rule, project);
    const found = evaluate(tool, input, { ...permissions, problems: [] }, { project, home });
    return !isRestricted(found) && !hooked.includes(rule) && !hooks.some((hook) => mayGuard(hook, tool, words));
  };
}

/** The red lines that a mechanism guards, as permission rules, and the rules that guard whatever the text says. */
export function guardedBans(subject: Subject): string[] {
  const loaded = loadedIn(subject);
  const named = [...redLinesOf(loaded, subject), ...askedLinesOf(loaded, subject)].flatMap(({ rules }) => rules);
  const isOpen = openness(subject);
  const restricting = readPermissions(subject.files).rules.filter(({ behavior }) => behavior !== "allow");
  return [...named.filter((rule) => !isOpen(rule)), ...restricting.map(({ text }) => text)];
}

function snippetOf(places: Detection[]): string {
  const behavior = places[0]?.rules?.behavior;
  if (!behavior) return hookSnippet(places);
  return JSON.stringify({ permissions: { [behavior]: places.flatMap(({ rules }) => rules?.texts ?? []) } }, null, 2);
}

function unenforcedBans(loaded: HarnessFile[], subject: Subject): Detection[] {
  const redLines = [
    ...redLinesOf(loaded, subject).map((line) => ({ ...line, behavior: "deny" as const })),
    ...askedLinesOf(loaded, subject).map((line) => ({ ...line, behavior: "ask" as const })),
  ];
  if (redLines.length === 0) return [];
  const [offered, isOpen] = [new Set<string>(), openness(subject)];
  const unguarded = redLines.flatMap((redLine) => {
    const open = redLine.rules.filter((rule) => !offered.has(rule) && isOpen(rule));
    for (const rule of open) offered.add(rule);
    return open.length > 0 ? { ...redLine, rules: open } : [];
  });
  // One edit of the settings guards all of a file's lines, so they are one finding.
  return [...groupBy(unguarded, ({ path, behavior }) => `${behavior} ${path}`)].flatMap(([fault, lines]) => {
    const all = lines.flatMap(({ rules }) => rules);
    const places = lines.map(({ path, line, text, rules, behavior }): Detection => {
      const isOwn = subject.files.some((file) => file.path === path && file.scope === "user");
      const wanted = all.length > 1 ? `the ${behavior} rules` : `${behavior === "ask" ? "an ask" : "a deny"} rule`;
      return {
        severity: "info",
        path,
        line,
        fault,
        about: rules.join(", "),
        message: `Only text forbids this: no permission rule or hook stops ${rules.join(", ")}.`,
        evidence: preview(text),
        fix: `Add ${wanted} to ${isOwn ? "~/" : ""}.claude/settings.json.`,
        rules: { behavior, texts: rules },
      };
    });
    return places.map((place) => ({ ...place, snippet: snippetOf(places) }));
  });
}

function loadedIn(subject: Subject): HarnessFile[] {
  const unloaded = new Set(subject.parts.filter(({ loads }) => loads.startsWith("never")).map(({ path }) => path));
  return subject.files.filter(({ role, path }) => (role === "instructions" || role === "rule") && !unloaded.has(path));
}

function run(subject: Subject): Detection[] {
  const loaded = loadedIn(subject);
  return [...unenforcedBans(loaded, subject), ...unenforcedSteps(loaded, subject)];
}

export const unenforcedRedLine: Check = {
  name: "unenforced-red-line",
  title: "Red line that only text guards",
  description:
    'An instruction file or rule says, in English or Chinese, never to run some command or to edit or read some path, and nothing enforces it. The finding offers the deny rule, or an ask rule for "unless asked". Where a command must be run before a commit or a push, it offers the hook. It keeps silent where a deny or ask rule covers the call, where a hook names the command or path, and where the text has a condition ("in CI") or is for one part of the project ("Frontend:"), which a rule could not keep. The lines of one file are one finding. It counts as fixed only once something enforces the line, and not when that is reworded, moved or deleted.',
  reads: "files",
  settled: (subject) => [...guardedBans(subject), ...enforcedSteps(loadedIn(subject), subject)],
  snippetOf,
  run,
};
