// What the hook of enforced rules decides. It is bundled into that hook, so it imports no library.

import type { RuleCheck, RuleEvent } from "../../model/rules";
import { type CheckState, type Surroundings, step, type Verdict } from "../../rules/evaluator";
import type { Tooling } from "../../rules/evaluator/commands";
import { type CompiledCheck, isBan } from "../../rules/evaluator/patterns";

export interface GuardedRule {
  id: string;
  path: string;
  line: number;
  /** That line, by which it is found after it has moved. */
  source: string;
  text: string;
  checks: RuleCheck[];
  compiled: CompiledCheck[];
  /** Its bans give way to a request, so the person is asked about each call. */
  asks?: true;
}

/** The file beside the hook. */
export interface Guarded extends Omit<Tooling, "gitHooks"> {
  rules: GuardedRule[];
}

export interface Breach extends Verdict {
  rule: GuardedRule;
  check: CompiledCheck;
  /** Of the check's state. */
  key: string;
}

export type States = Record<string, CheckState>;

export function guardedText(guarded: Guarded): string {
  const plain = (_key: string, value: unknown): unknown => (value instanceof RegExp ? String(value) : value);
  return `${JSON.stringify(guarded, plain, 2)}\n`;
}

export function readGuarded(text: string): Guarded {
  return JSON.parse(text.replace(/^\ufeff/, ""), (key, value) => {
    if (key !== "regex" || typeof value !== "string") return value;
    const end = value.lastIndexOf("/");
    return new RegExp(value.slice(1, end), value.slice(end + 1));
  });
}

/** The states as they are once these events have happened, and the first breach of each check. */
export function advance(
  rules: GuardedRule[],
  before: States,
  events: RuleEvent[],
  around: Surroundings,
): { states: States; breaches: Breach[] } {
  const states: States = {};
  const breaches = rules.flatMap((rule) =>
    rule.compiled.flatMap((check, index) => {
      const key = `${rule.id} ${index}`;
      let breach: Breach | undefined;
      states[key] = events.reduce((state, event) => {
        const { state: next, verdict } = step(check, state, event, around);
        if (verdict && !verdict.isKept) breach ??= { ...verdict, rule, check, key };
        return next;
      }, before[key] ?? {});
      return breach ?? [];
    }),
  );
  return { states, breaches };
}

const MAX_QUOTED_CHARS = 300;
const spans = (texts: string[], joint = " and "): string =>
  texts.map((text) => `\`${text.trim().slice(0, MAX_QUOTED_CHARS)}\``).join(joint);

function adviceFor({ check, about }: Breach): string {
  switch (check.kind) {
    case "run-before":
      return `First run ${spans(about)}${check.pass ? " and fix what fails" : ""}, then try again.`;
    case "never-run":
      return `Do not run ${spans(about)}.${check.instead?.length ? ` Use ${spans(check.instead, " or ")} instead.` : ""}`;
    case "never-read":
    case "never-edit":
      return `Do not ${check.kind === "never-read" ? "read" : "edit"} ${spans(about)}.`;
    case "run-with":
      return `Run it with ${spans(about)}.`;
    case "change-together":
      return `First change ${spans(about, " or ")} to match, then try again.`;
    case "read-first":
      return `First read ${spans(about)}, then try again.`;
    default:
      return `Do it without ${spans(about.slice(0, 3))}.`;
  }
}

export const isForPerson = ({ rule, check }: Breach): boolean => rule.asks === true && isBan(check);

/** `source` is the text of the rule's file today. */
export function citationOf({ rule }: Breach, source: string): string {
  const { path, line, source: own, text } = rule;
  const lines = source.split("\n").map((one) => one.trim());
  const now = own === "" || lines[line - 1] === own ? line : lines.indexOf(own) + 1 || line;
  return `${path}:${now} says: ${text}`;
}

export function refusalOf(breach: Breach, source: string): string {
  return `Stopped by rule ${breach.rule.id}. ${citationOf(breach, source)}\n${adviceFor(breach)} If you cannot, tell the user why.`;
}

/** The ids of the rules that a recorded refusal cites. */
export function rulesCitedIn(text: string): string[] {
  return [...text.matchAll(/Stopped by rule ([\w-]+)\. /g)].flatMap(([, id]) => id ?? []);
}
