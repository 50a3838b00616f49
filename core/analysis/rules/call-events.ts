// The events of one tool call. A hook makes them in the same way as a scan of history does.

import type { Action } from "../../model/actions";
import type { Command, RuleEvent } from "../../model/rules";
import { isBuiltIn, programOf, withoutKeywords } from "../../rules/evaluator/commands";
import { pathsWrittenBy } from "../../session/fingerprints/writes";
import { resolveFrom } from "../../util/recorded-paths";
import { type ShellStep, shellSteps } from "../../util/shell-steps";

export interface CallPlace {
  /** The working folder. */
  folder: string;
  /** A whole path from the repository's root. Undefined where it is outside. */
  locate(path: string): string | undefined;
}

/** What is known once a call has run. */
export interface CallEnd extends Pick<Extract<RuleEvent, { on: "run" }>, "result" | "branch"> {
  isError?: boolean;
  hasCommitted?: boolean;
}

const MAX_COMMANDS = 60;
const MAX_WORDS = 60;
const MAX_WORD_CHARS = 200;
const SHOWS_FILE = /^(?:cat|head|tail|less|bat|nl|sed|get-content)$/i;
const UNEXPANDED = /[$*?`{~]/;

/** It ends between words, so that no secret is cut in two before it is masked. */
function shortened(word: string): string {
  return word.length <= MAX_WORD_CHARS ? word : word.slice(0, MAX_WORD_CHARS).replace(/\S*$/, "…");
}

/** With the steps of a script that a shell is given as an argument. */
function withInner(step: ShellStep): ShellStep[] {
  const isShell = /^(?:(?:ba|z|da)?sh|pwsh|powershell)$/.test(programOf(step.words));
  return isShell && /^(-l?c|-Command)$/.test(step.words.at(-2) ?? "") ? shellSteps(step.words.at(-1) ?? "") : [step];
}

function shownFiles([program = "", ...rest]: string[]): string[] {
  if (!SHOWS_FILE.test(program) || (program === "sed" && !rest.includes("-n"))) return [];
  return rest.filter((word) => !/^-|^\d+$/.test(word)).slice(program === "sed" ? 1 : 0);
}

function shellEvents(line: string, place: CallPlace, { isError, hasCommitted, ...end }: CallEnd): RuleEvent[] {
  const steps = shellSteps(line).flatMap(withInner).slice(0, MAX_COMMANDS);
  const sureUntil = hasCommitted ? steps.findLastIndex(({ words }) => words.includes("commit")) : -1;
  const [commands, reads]: [Command[], RuleEvent[]] = [[], []];
  let folder: string | undefined = place.folder;
  let mayHaveStopped = false;
  for (const [index, step] of steps.entries()) {
    const words = withoutKeywords(step.words);
    const within = (path = "~"): string | undefined =>
      UNEXPANDED.test(path) || (!folder && !/^(\/|\w:)/.test(path)) ? undefined : resolveFrom(folder ?? "", path);
    if (words[0] === "cd" || words[0] === "pushd") folder = within(words[1]);
    const own = words[0] === "git" && words[1] === "-C" ? within(words[2]) : folder;
    // What runs in another project is none of these rules' business.
    if (words.length === 0 || (own !== undefined && place.locate(own) === undefined)) continue;
    const isInner = step.isPiped || steps[index - 1]?.words.at(-1)?.endsWith("$");
    const isDoubtful = own === undefined || (mayHaveStopped && index > sureUntil);
    commands.push({
      words: words.slice(0, MAX_WORDS).map(shortened),
      ...(isInner && { isInner: true }),
      ...(isDoubtful && { isDoubtful: true }),
    });
    if (isError && !isBuiltIn(words)) mayHaveStopped = true;
    for (const file of isError ? [] : shownFiles(words)) {
      const whole = within(file);
      const path = whole && place.locate(whole);
      if (path) reads.push({ on: "read", path });
    }
  }
  return commands.length > 0 ? [...reads, { on: "run", commands, ...end }] : [];
}

/** A line's edits are taken to come before its commands, so that it is never blamed for their order. */
export function eventsOfCall(action: Action, around: CallPlace, end: CallEnd = {}): RuleEvent[] {
  const own = action.kind === "shell" ? action.folder : undefined;
  const place = own ? { ...around, folder: resolveFrom(around.folder, own) } : around;
  const located = (path: string): string[] => [place.locate(resolveFrom(place.folder, path)) ?? []].flat();
  if (action.kind === "read") return end.isError ? [] : located(action.path).map((path) => ({ on: "read", path }));
  const written = end.isError ? [] : pathsWrittenBy(action);
  const edits = written.flatMap(located).map((path): RuleEvent => ({ on: "edit", path }));
  return action.kind === "shell" ? [...edits, ...shellEvents(action.command, place, end)] : edits;
}
