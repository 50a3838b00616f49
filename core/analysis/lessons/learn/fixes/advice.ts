// The words of a fix, from its finding alone. They say no more than the sessions show.

import type { Finding, Habit } from "../../../../model/health";
import { escapeRegExp } from "../../../../util/text";
import { codeSpan } from "../../triggers";
import { quotable } from "../incident";
import type { LessonEdits } from "../lesson";
import type { TriggerSign } from "../signs";
import { MAX_WORDS_CHARS, type Wording } from "../wording";

const code = (text: string): string => codeSpan(quotable(text, 200));

/** `sometimesWorks` keeps it from forbidding what is fine at times. */
function adviceFor(habit: Habit, sometimesWorks: boolean): string {
  const { kind, did, command, instead = command, error, isRefused, isBlocked } = habit;
  const [wrong, right] = [code(did), instead && code(instead)];
  if (kind === "omission") return `Without being asked: ${quotable(did, 300).replace(/[.。]?$/, ".")}`;
  const verb = kind === "command" ? "run" : kind === "path" ? "change" : "use";
  const next = right ? `; ${kind === "command" || command ? "run" : "use"} ${right} instead.` : "";
  if (isRefused) return `Do not ${verb} ${wrong} unless asked${next || "."}`;
  if (isBlocked && sometimesWorks)
    return `${wrong} is often blocked in this project${next || ", so do not rely on it."}`;
  if (isBlocked) return `${wrong} is blocked in this project${next || ", so do not try it."}`;
  if (sometimesWorks && kind !== "command")
    return `${wrong} is not always there${right ? `; if it is missing, use ${right} instead.` : ", so do not rely on it."}`;
  if (kind === "path") return `${wrong} does not exist${next || ", so do not look for it."}`;
  if (kind !== "command") return `There is no ${wrong} ${kind}${next || ", so do the work without it."}`;
  // Where nothing is known to work, the error is all that the agent can go by.
  const said = error && (!right || sometimesWorks) ? ` with ${code(error)}` : "";
  if (sometimesWorks) return `${wrong} often fails in this project${said}.${right ? ` If it does, run ${right}.` : ""}`;
  return `${wrong} fails in this project${said}${next || ", so do not run it."}`;
}

export function wordingFor(finding: Finding, edits: LessonEdits, sometimesWorks: boolean): Wording {
  const { message, fix, habit, cause, path, line } = finding;
  const word = (edited: string | undefined, drafted: string): string =>
    quotable(edited?.trim() || drafted, MAX_WORDS_CHARS);
  return {
    title: habit ? code(habit.did) : quotable(message, 80),
    symptom: word(edits.symptom, message),
    cause: word(edits.cause, cause && line ? `${path}:${line} asks for it.` : "No line of the harness warns of it."),
    rightWay: word(edits.rightWay, habit ? (habit.advice ?? adviceFor(habit, sometimesWorks)) : fix),
  };
}

export function triggerFor({ kind, did }: Habit): TriggerSign | undefined {
  if (kind !== "command") return undefined;
  return { on: "command", pattern: `(?<![\\w-])${escapeRegExp(did)}(?![\\w/.-])`, sample: did };
}
