// Whether a command line may run. One part can deny it, and it is allowed only if every part is.

import type { Word } from "unbash";
import { baseName } from "../../../util/text";
import { checkRead, checkWrite, isAtOrUnder, isInWorkingDirectory, rulePath, workingDirectories } from "./files";
import {
  ALLOWED_BY_MODE,
  byRule,
  type Finding,
  guard,
  HARMLESS,
  isRestricted,
  type Match,
  restriction,
  type Situation,
  strictest,
  UNMATCHED,
} from "./finding";
import { isReadOnly } from "./read-only";
import { fitsCommand, isExact, type PermissionRule } from "./rules";
import { hasGlob, isLiteral, readShellLine, type ShellLine, type ShellPart } from "./shell-parts";
import { FILE_EDITORS, filesTouched, HARMLESS_VARIABLES, launched, needsExactRule, unwrapped } from "./shell-programs";

/** The client does not take a longer command apart. */
const MAX_PARSED_CHARS = 10_000;
const OUTSIDE = "It reaches outside the working directories.";

function spelt(words: { text: string }[]): string {
  return words.map(({ text }) => text).join(" ");
}

function isEvenlySpaced(words: Word[]): boolean {
  return words.every(({ end }, index) => (words[index + 1]?.pos ?? end + 1) === end + 1);
}

function isPlain({ assignments }: ShellPart): boolean {
  return assignments.every(({ name }) => HARMLESS_VARIABLES.has(name));
}

function matchesOf(part: ShellPart, rules: PermissionRule[], { isOpaque }: ShellLine): Match[] {
  const written = spelt([...part.assignments, ...part.words]);
  const inner = unwrapped(part.words);
  const bare = [spelt(part.words), spelt(inner)];
  const toAllow = isPlain(part) ? [written, ...bare] : [written];
  const run = launched(part.words);
  const values = (words: Word[]): string =>
    words.map(({ value }, index) => (index === 0 ? baseName(value) : value)).join(" ");
  const toRestrict = [written, ...bare, values(inner), values(run)];
  const fits = ({ pattern = "", behavior }: PermissionRule): boolean => {
    const fitsForm = (form: string): boolean =>
      fitsCommand(pattern, form) || (!isExact(pattern) && fitsCommand(`xargs ${pattern}`, form));
    if (behavior === "allow")
      return (
        (isExact(pattern) ? isEvenlySpaced(inner) : !needsExactRule(inner.map(({ value }) => value))) &&
        toAllow.some(fitsForm)
      );
    // What is not known yet may turn out to be nothing.
    return (
      toRestrict.some(fitsForm) ||
      ((isOpaque || (behavior === "deny" && isExact(pattern))) && fitsForm(values(run.filter(isLiteral))))
    );
  };
  // Most of many rules are for other programs.
  const forms = toRestrict.join("\n");
  const mayFit = ({ pattern = "" }: PermissionRule): boolean => forms.includes(pattern.match(/^[\w./-]*/)?.[0] ?? "");
  return rules
    .filter(mayFit)
    .filter(fits)
    .map((rule) => ({ ...rule, part: written }));
}

function pathOf({ value }: Word, situation: Situation): string {
  return rulePath(value.replace(/^\$HOME/, "~"), situation);
}

function checkFiles({ reads, writes }: Pick<ShellLine, "reads" | "writes">, given: Situation): Finding[] {
  const check = (word: Word, tool: "Read" | "Edit"): Finding => {
    // Here ask rules do not count, and an Edit rule does not cover reading.
    const situation = { ...given, rules: given.rules.filter((rule) => rule.tool === tool && rule.behavior !== "ask") };
    const path = pathOf(word, situation);
    if (tool === "Edit" && hasGlob(word)) return guard("It writes to a path with a wildcard.");
    const found = (tool === "Read" ? checkRead : checkWrite)(path, situation);
    return found.by === "default" && !isInWorkingDirectory(path, situation) ? guard(OUTSIDE) : found;
  };
  return [...reads.map((word) => check(word, "Read")), ...writes.map((word) => check(word, "Edit"))];
}

function removesVitalFolder([name, ...args]: Word[], situation: Situation): boolean {
  if (name?.value !== "rm" && name?.value !== "rmdir") return false;
  const vital = [...workingDirectories(situation), rulePath("~", situation)];
  return args
    .filter(({ value }) => !value.startsWith("-"))
    .map((word) => pathOf(word, situation))
    .some((path) => path.lastIndexOf("/") <= 0 || vital.some((folder) => isAtOrUnder(path, folder)));
}

function needsNoRule(part: ShellPart, { mode }: Situation): Finding {
  if (!isPlain(part) || part.isTimed) return UNMATCHED;
  const inner = unwrapped(part.words);
  const name = inner[0]?.value ?? "";
  const isBare = part.assignments.length === 0;
  if (mode === "acceptEdits" && isBare && FILE_EDITORS.has(name)) return ALLOWED_BY_MODE;
  // Of the wrappers, only `timeout` keeps a command harmless. A jq program can read the environment.
  return isReadOnly(part.words[0]?.value === "timeout" ? inner : part.words) && (isBare || name !== "jq")
    ? HARMLESS
    : UNMATCHED;
}

function checkPart(part: ShellPart, line: ShellLine, rules: PermissionRule[], situation: Situation): Finding {
  const matches = matchesOf(part, rules, line);
  const words = unwrapped(part.words);
  // A file that may be touched does not allow the command that touches it.
  const blocking = line.isOpaque
    ? []
    : checkFiles(filesTouched(words), situation).filter(({ verdict }) => verdict !== "allow");
  // A rule that spells the command out is tried first, so such an ask rule wins over a deny rule with a wildcard.
  const spellsOut = ({ pattern = "" }: Match): boolean => isExact(pattern) || pattern === `${spelt(words)}:*`;
  const restricted = restriction(matches.filter(spellsOut)) ?? restriction(matches);
  if (restricted) return strictest([restricted, ...blocking]);
  if (removesVitalFolder(words, situation)) return strictest([guard("It removes a vital folder."), ...blocking]);
  const allowed = byRule(matches.filter(spellsOut), "allow") ?? byRule(matches, "allow");
  const firm = blocking.filter(({ by }) => !allowed || by !== "default");
  if (firm.length > 0) return strictest(firm);
  if (allowed) return allowed;
  return needsNoRule(part, situation);
}

/** After a `cd`, git would run another folder's hooks, and a relative path means something else. */
function afterCd({ parts, writes }: ShellLine, situation: Situation): Finding[] {
  const commands = parts.map(({ words }) => unwrapped(words));
  const here = rulePath(".", situation);
  const moves = commands.some(
    ([name, target]) => name?.value === "cd" && rulePath(target?.value ?? "~", situation) !== here,
  );
  const isRisky =
    writes.length > 0 || commands.some((words) => words[0]?.value === "git" || filesTouched(words).writes.length > 0);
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
  const parts = line.parts.map((part) => checkPart(part, line, rules, situation));
  const others = line.isOpaque ? [UNMATCHED] : [...checkFiles(line, situation), ...afterCd(line, situation)];
  if (line.hasSubshell) others.push(UNMATCHED);
  if (line.hasBackground) others.push(guard("It leaves a command running in the background."));
  const found = strictest([
    ...(ruled && (parts.length > 1 || !parts.some(isRestricted)) ? [ruled] : []),
    ...parts,
    ...others,
  ]);
  const finding = (found.by === "default" && byRule(whole, "allow")) || found;
  return line.parts.length > 1
    ? { ...finding, ...(finding.verdict === "allow" && parts.includes(HARMLESS) && { isPartlyBuiltin: true }) }
    : { ...finding, rules: finding.rules.map((rule) => ({ ...rule, part: undefined })) };
}

/** All the rules that fit the line or any part of it, whether or not they would settle it. */
export function commandMatches(command: string, rules: PermissionRule[]): Match[] {
  if (command.length > MAX_PARSED_CHARS) return [];
  const line = readShellLine(command);
  const own = rules.filter(({ tool, pattern }) => tool === "Bash" && pattern !== undefined);
  const matches = line.parts.flatMap((part) => matchesOf(part, own, line));
  const distinct = new Map(matches.map((match) => [`${match.path}:${match.line}:${match.text}`, match]));
  return [...distinct.values()].map((match) => (line.parts.length > 1 ? match : { ...match, part: undefined }));
}
