import type { HarnessFile } from "../../../../model/evidence";
import { type HookDefinition, hookDefinitions } from "../../../../model/hook-definitions";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { preview } from "../../../../util/text";
import { evaluate, isRestricted, readPermissions } from "../../permissions";
import { runsAtTool } from "../../permissions/rules";
import { askedLinesOf, redLinesOf } from "../files/red-lines";
import { unenforcedSteps } from "./required-steps";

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
  if (hook.event !== "PreToolUse" || !runsAtTool(hook, tool)) return false;
  const source = [hook.command, hook.condition, ...hook.scripts.map(({ text }) => text)].join("\n").toLowerCase();
  return words.every((word) => source.includes(word.toLowerCase()));
}

function unenforcedBans(loaded: HarnessFile[], { files, project, home }: Subject): Detection[] {
  const redLines = [
    ...redLinesOf(loaded).map((line) => ({ ...line, behavior: "deny" as const })),
    ...askedLinesOf(loaded).map((line) => ({ ...line, behavior: "ask" as const })),
  ];
  if (redLines.length === 0) return [];
  const [permissions, hooks] = [readPermissions(files), hookDefinitions(files)];
  const offered = new Set<string>();
  const isOpen = (rule: string): boolean => {
    const { tool, input, words } = breachOf(rule, project);
    const found = evaluate(tool, input, { ...permissions, problems: [] }, { project, home });
    return !isRestricted(found) && !hooks.some((hook) => mayGuard(hook, tool, words));
  };
  return redLines.flatMap(({ path, line, text, rules, behavior }): Detection[] => {
    const open = rules.filter((rule) => !offered.has(rule) && isOpen(rule));
    for (const rule of open) offered.add(rule);
    if (open.length === 0) return [];
    const isOwn = files.some((file) => file.path === path && file.scope === "user");
    return [
      {
        severity: "info",
        path,
        line,
        about: open.join(", "),
        message: `Only text forbids this: no permission rule or hook stops ${open.join(", ")}.`,
        evidence: preview(text),
        fix: `Add ${behavior === "ask" ? "an ask" : "a deny"} rule to ${isOwn ? "~/" : ""}.claude/settings.json.`,
        snippet: JSON.stringify({ permissions: { [behavior]: open } }, null, 2),
        rules: { behavior, texts: open },
      },
    ];
  });
}

function run(subject: Subject): Detection[] {
  const unloaded = new Set(subject.parts.filter(({ loads }) => loads.startsWith("never")).map(({ path }) => path));
  const loaded = subject.files.filter(
    ({ role, path }) => (role === "instructions" || role === "rule") && !unloaded.has(path),
  );
  return [...unenforcedBans(loaded, subject), ...unenforcedSteps(loaded, subject)];
}

export const unenforcedRedLine: Check = {
  name: "unenforced-red-line",
  title: "Red line that only text guards",
  description:
    'An instruction file or rule says, in English or Chinese, never to run some command or to edit or read some path, and nothing enforces it. The finding offers the deny rule, or an ask rule for "unless asked". Where a command must be run before a commit or a push, it offers the hook. It keeps silent where a deny or ask rule covers the call, where a hook names the command or path, and where the text has a condition ("in CI") that a rule could not keep.',
  reads: "files",
  run,
};
