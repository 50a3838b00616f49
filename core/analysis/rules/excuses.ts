// Whether a person asked for what broke a rule. Forbidding it, or insisting on a step, uses the same words.

import type { Verdict } from "../../rules/evaluator";
import type { CompiledCheck } from "../../rules/evaluator/patterns";
import { baseName, escapeRegExp } from "../../util/text";

const NOT = "\\b(?:do not|don['’]?t|must not|never|no need to|without)\\b|不要|不用|禁止";
/** From the negation to the end of its clause. */
const NEGATED = new RegExp(`(?:${NOT}).*?(?=[,.;:!?](?:\\s|$)|[，。；]| but |$)`, "gim");
/** As in "do not commit without testing" and "don't forget the tests". */
const INSISTS = new RegExp(`(?:${NOT}).*\\b(?:without|skip(?:ping)?|forget|until|before|unless|break)\\b`, "i");
const WAIVED = `(?:${NOT}|\\b(?:skip(?:ping)?|(?<!(?:is|are|has|have) )no)\\b)(?: [\\w\`]+){0,3} ?\`?`;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}:.-]+/gu) ?? [];

/** In any inflection, but not as a part of another name: `yarn.lock` does not name `yarn`. */
function names(typed: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${escapeRegExp(word)}(?:e?[sd]|ing)?(?!\\.?\\w)`, "i").test(typed);
}

function isAskedFor(pattern: string, asked: string): boolean {
  const words = wordsIn(pattern.replace(/ -f\b/, " --force"));
  const telling = words.length > 2 || pattern.startsWith("git ") ? words.slice(1) : words;
  return telling.every((word) => names(asked, word));
}

function isWaived(command: string, typed: string): boolean {
  const rest = typed.replace(NEGATED, (clause) => (INSISTS.test(clause) ? "" : clause));
  return wordsIn(command).some(
    (word) => word !== "run" && new RegExp(`${WAIVED}(?<!\\w)${escapeRegExp(word)}`, "i").test(rest),
  );
}

/** `typed` is what the person said in that turn. In doubt it excuses, since that only leaves an occasion out. */
export function isExcused({ kind }: CompiledCheck, { about }: Verdict, isApproved: boolean, typed: string): boolean {
  const asked = (): string => typed.replace(NEGATED, (clause) => (/\bforget\b/i.test(clause) ? clause : ""));
  switch (kind) {
    case "never-run":
      return isApproved || about.some((pattern) => isAskedFor(pattern, asked()));
    case "never-read":
    case "never-edit":
      return isApproved || about.some((path) => names(asked(), baseName(path)));
    case "run-with":
      return isApproved;
    case "run-before":
      return about.every((command) => isWaived(command, typed));
    default:
      return false;
  }
}

/** A clause forbids just this, and no other names it. "Do not push to main" leaves a push to a branch open. */
function isForbidden(name: string, typed: string): boolean {
  const own = wordsIn(name);
  const isOwn = (word: string): boolean => /^(?:run|it|yet)$/.test(word) || own.some((one) => names(word, one));
  const clauses = (typed.match(NEGATED) ?? []).map((clause) => clause.replace(new RegExp(NOT, "i"), ""));
  const isNamed = (text: string): boolean => isAskedFor(name, text);
  return clauses.some((one) => isNamed(one) && wordsIn(one).every(isOwn)) && !isNamed(typed.replace(NEGATED, ""));
}

/**
 * Where a rule allows something on request, any words may be that request ("ship it"), in this turn or an earlier one.
 * So it is sure to be broken only where `lastSaid`, the last that the person typed before the call, forbids the call.
 */
export function isSureToBeUnasked(check: CompiledCheck, lastSaid: string): boolean {
  if (check.kind === "never-run") return check.commands.every((name) => isForbidden(name, lastSaid));
  if (check.kind !== "never-read" && check.kind !== "never-edit") return false;
  return check.files.every(({ source }) => isForbidden(baseName(source), lastSaid));
}
