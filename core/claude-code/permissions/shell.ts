// Whether a command line may run. One part can deny it, and it is allowed only if every part is.

import type { Word } from "unbash";
import { checkRead, checkWrite, workingDirectories } from "./files";
import {
  ALLOWED_BY_MODE,
  byRule,
  type Finding,
  guard,
  HARMLESS,
  type Match,
  restriction,
  type Situation,
  strictest,
  UNMATCHED,
} from "./finding";
import { isAtOrUnder, rulePath } from "./paths";
import type { PermissionRule } from "./rules";
import { hasGlob, readShellLine, type ShellLine, type ShellPart } from "./shell-parts";
import { FILE_EDITORS, filesNamed, HARMLESS_VARIABLES, isReadOnly, needsExactRule, unwrapped } from "./shell-programs";
import { fitsCommand, isExact } from "./wildcards";

/** The client does not take a longer command apart. */
const MAX_PARSED_CHARS = 10_000;

function spelt(words: { text: string }[]): string {
  return words.map(({ text }) => text).join(" ");
}

function isPlain({ assignments }: ShellPart): boolean {
  return assignments.every(({ name }) => HARMLESS_VARIABLES.has(name));
}

function matchesOf(part: ShellPart, rules: PermissionRule[]): Match[] {
  const written = spelt([...part.assignments, ...part.words]);
  const inner = unwrapped(part.words);
  const values = inner.map(({ value }) => value);
  const bare = [spelt(part.words), spelt(inner)];
  const toAllow = isPlain(part) ? [written, ...bare] : [written];
  const toRestrict = [written, ...bare, values.join(" ")];
  return rules
    .filter(({ pattern = "", behavior }) => {
      if (behavior === "allow" && needsExactRule(values) && !isExact(pattern)) return false;
      return (behavior === "allow" ? toAllow : toRestrict).some((form) => fitsCommand(pattern, form));
    })
    .map((rule) => ({ ...rule, part: written }));
}

/** Only what stands in the way counts: a file that may be touched does not allow the command that touches it. */
function obstacles({ reads, writes }: { reads: Word[]; writes: Word[] }, situation: Situation): Finding[] {
  const write = (word: Word): Finding =>
    hasGlob(word)
      ? guard("It writes to a path with a wildcard.")
      : checkWrite(rulePath(word.value, situation), situation);
  return [...reads.map(({ value }) => checkRead(rulePath(value, situation), situation)), ...writes.map(write)].filter(
    ({ verdict }) => verdict !== "allow",
  );
}

function removesVitalFolder([name, ...args]: Word[], situation: Situation): boolean {
  if (name?.value !== "rm" && name?.value !== "rmdir") return false;
  const vital = [...workingDirectories(situation), rulePath("~", situation)];
  return args
    .filter(({ value }) => !value.startsWith("-"))
    .map(({ value }) => rulePath(value, situation))
    .some((path) => path.lastIndexOf("/") <= 0 || vital.some((folder) => isAtOrUnder(path, folder)));
}

function checkPart(part: ShellPart, rules: PermissionRule[], situation: Situation): Finding {
  const matches = matchesOf(part, rules);
  const words = unwrapped(part.words);
  const blocking = obstacles(filesNamed(words), situation);
  const restricted = restriction(matches);
  if (restricted) return strictest([restricted, ...blocking]);
  if (removesVitalFolder(words, situation)) return strictest([guard("It removes a vital folder."), ...blocking]);
  const allowed = byRule(matches, "allow");
  const firm = blocking.filter(({ by }) => !allowed || by !== "default");
  if (firm.length > 0) return strictest(firm);
  if (allowed) return allowed;
  if (!isPlain(part)) return UNMATCHED;
  if (situation.mode === "acceptEdits" && FILE_EDITORS.has(words[0]?.value ?? "")) return ALLOWED_BY_MODE;
  return isReadOnly(words) ? HARMLESS : UNMATCHED;
}

/** After a `cd`, git would run another folder's hooks, and a relative path means something else. */
function afterCd({ parts, writes }: ShellLine, situation: Situation): Finding[] {
  const commands = parts.map(({ words }) => unwrapped(words));
  const here = rulePath(".", situation);
  const moves = commands.some(
    ([name, target]) => name?.value === "cd" && rulePath(target?.value ?? "~", situation) !== here,
  );
  const isRisky =
    writes.length > 0 || commands.some((words) => words[0]?.value === "git" || filesNamed(words).writes.length > 0);
  return moves && isRisky ? [guard("It changes folder, then writes or runs git.")] : [];
}

export function checkShell(command: string, situation: Situation): Finding {
  const rules = situation.rules.filter(({ tool, pattern }) => tool === "Bash" && pattern !== undefined);
  const whole = rules.filter(
    ({ pattern = "", behavior }) => (behavior !== "allow" || isExact(pattern)) && fitsCommand(pattern, command.trim()),
  );
  const ruled = restriction(whole);
  if (command.length > MAX_PARSED_CHARS) return ruled ?? byRule(whole, "allow") ?? UNMATCHED;
  const line = readShellLine(command);
  const parts = line.parts.map((part) => checkPart(part, rules, situation));
  const others = [...obstacles(line, situation), ...afterCd(line, situation), ...(line.isOpaque ? [UNMATCHED] : [])];
  const found = strictest([...parts, ...others, ...(ruled ? [ruled] : [])]);
  const finding = (found.by === "default" && byRule(whole, "allow")) || found;
  return line.parts.length > 1
    ? finding
    : { ...finding, rules: finding.rules.map((rule) => ({ ...rule, part: undefined })) };
}
