// What the agent did after a failure that worked.

import type { WayOut } from "../../../../model/failures";
import type { Session } from "../../../../model/session";
import { runsCheck } from "../../../../session/fingerprints/commands";
import { firstOf, maxBy } from "../../../../util/collections";
import { baseName } from "../../../../util/text";
import type { Call } from "./calls";
import { type CallFault, mainCommand } from "./faults";
import { headOf, isFlag, isInquiry, isUtility, pathIn, programOf, type Words } from "./forms";

export interface Recovery {
  /** The call with which the agent was back on its way. */
  by: Call;
  /** Left out where the same call simply worked the next time. */
  wayOut?: WayOut;
}

const VARIABLES = /(?<=^|[;&] ?)(?:[A-Z_][A-Z\d_]*=[^\s$]* )+/;

/** The variables that a line sets for a command, each with a space after it. */
const variablesOf = ({ action }: Call): string =>
  (action?.kind === "shell" && action.command.match(VARIABLES)?.[0]) || "";

const operands = (words: Words): Words =>
  words.filter((word) => !isFlag(word) && word !== "run" && word !== "--").map((word) => word.replace(/^\.\//, ""));
const stemOf = (name: string): string => name.toLowerCase().replace(/\.\w+$|[\d.]+$|s$/g, "");

/** Above 0 where both commands are for the same work. */
function likeness(failed: Words, other: Words): number {
  const [own, theirs] = [operands(failed).map(baseName).map(stemOf), operands(other).map(baseName).map(stemOf)];
  const shared = own.filter((word) => theirs.includes(word)).length;
  if (isUtility(other) && !isUtility(failed) && shared < Math.max(1, own.length - 1)) return 0;
  const score = shared / Math.max(own.length, 1) + Number(runsCheck(failed) && runsCheck(other)) / 4;
  return score >= 0.5 ? score : 0;
}

/** Only the way to start it differs, so that it is not the work that was wrong. */
function isSameTask(failed: Words, other: Words, hasReport: boolean): boolean {
  const [own, theirs] = [operands(failed), operands(other)];
  const isKept =
    own.slice(1).every((word) => theirs.includes(word)) && (own.length > 1 || theirs.includes(own[0] ?? ""));
  // After a runner's report, a flag or a file more only narrows the run, or mends what it found.
  return isKept && (!hasReport || (failed[0] !== other[0] && own.at(-1) === theirs.at(-1)));
}

/** The flags that `other` has in place of the unknown one, with the values that are new. */
function newFlags({ name = "", command = [] }: CallFault, other: Words): Words {
  const next = command[command.indexOf(name) + 1];
  const hadNoValue = !isUtility(command) && command.includes(name) && (next === undefined || isFlag(next));
  return other.flatMap((word, index) => {
    if (!isFlag(word) || command.includes(word)) return [];
    const value = other[index + 1];
    const hasValue = hadNoValue && value && !word.includes("=") && !isFlag(value) && !command.includes(value);
    return hasValue ? `${word} ${value}` : word;
  });
}

/** The part of `other` that stands in the place of `did`. */
function replacement(fault: CallFault, other: Words): string {
  const { kind, did, command = [] } = fault;
  const head = headOf(other);
  if (kind === "flag") return [...head, ...newFlags(fault, other).slice(0, 2)].join(" ");
  const added = other.filter((word) => isFlag(word) && !command.includes(word)).map((flag) => flag.split("=")[0]);
  if (head.join(" ") === did) return [...head, ...added.slice(0, 2)].join(" ");
  const next = command[kind === "path" ? 1 : did.split(" ").length];
  const at = next === undefined ? -1 : other.indexOf(next, 1);
  return (at > 0 && at <= head.length ? other.slice(0, at) : head).join(" ");
}

/** The files that it read or named. */
export function pathsOf({ input, subject, commands }: Call, session: Session): string[] {
  const named = commands.flat().filter((word) => /^[\w.@~:/-]*[/.][\w.@/-]*\w$/.test(word) && !isFlag(word));
  return (input.kind === "read" ? [subject] : named).map((path) => pathIn(session, path));
}

function otherPath({ did }: CallFault, later: Call[], session: Session): Recovery | undefined {
  const nameOf = (path: string): string => stemOf(baseName(path)).replace(/[-_]/g, "");
  return firstOf(later, (by) => {
    const paths = pathsOf(by, session);
    if (paths.includes(did)) return { by };
    const form = paths.find((path) => nameOf(path) === nameOf(did));
    return form ? { by, wayOut: { kind: "instead", form } } : undefined;
  });
}

/** The same line with another path: the folder to work in, or a script whose name holds the old one. */
function swappedPath(
  { name = "", command = [] }: CallFault,
  failed: Call,
  later: Call[],
  session: Session,
): Recovery | undefined {
  const words = failed.commands.flat();
  const at = words.indexOf(name);
  const isFolder = programOf(command) === "cd" && failed.commands.length > 1;
  return firstOf(at < 0 ? [] : later, (by): Recovery | undefined => {
    const others = by.commands.flat();
    const other = others[at] ?? name;
    const isSwap = other !== name && others.with(at, name).join(" ") === words.join(" ");
    const isRenamed = !isUtility(command) && stemOf(baseName(other)).includes(stemOf(baseName(name)));
    return isSwap && (isFolder || isRenamed)
      ? { by, wayOut: { kind: "instead", form: pathIn(session, other) } }
      : undefined;
  });
}

export function nameOf({ action, call, subject }: Call): string {
  return action?.kind === "delegate" ? (action.agent ?? call.tool) : subject.replace(/^\//, "");
}

function otherName({ kind, did }: CallFault, failed: Call, later: Call[]): Recovery | undefined {
  const parts = did.toLowerCase().split(/[^\p{L}\d]+/u);
  return firstOf(later, (by): Recovery | undefined => {
    const form = kind === "tool" ? by.call.tool : nameOf(by);
    if (form === did) return { by };
    const isAlike = kind === "tool" ? by.subject === failed.subject : by.call.tool === failed.call.tool;
    if (isAlike) return { by, wayOut: { kind: "instead", form } };
    const head = by.commands
      .map((words) => (isUtility(words) ? [] : headOf(words)))
      .find((words) => words.some((word) => parts.includes(word)));
    const named = head?.slice(0, Math.max(2, head.findIndex((word) => parts.includes(word)) + 1));
    return named && { by, wayOut: { kind: "command", form: named.join(" ") } };
  });
}

function otherCommand(fault: CallFault, failed: Call, later: Call[]): Recovery | undefined {
  const { command = [], kind } = fault;
  const isVague = kind === "other" || kind === "module" || fault.isIndirect === true;
  const hasReport = isVague && Boolean(failed.result?.summary?.failed);
  let prepared: Words | undefined;
  for (const by of later) {
    // After an edit, it is not known what made the difference.
    if (by.edited && isVague) return undefined;
    if (isVague && by.call.check === "failed") continue;
    // Among the everyday utilities, any one may be given the same file.
    const tried = by.commands.filter(
      (words) =>
        !isInquiry(words) &&
        likeness(command, words) > 0 &&
        (kind !== "flag" || programOf(words) === programOf(command) || !isUtility(words)),
    );
    const other = maxBy(tried, (words) => likeness(command, words));
    if (other?.join(" ") === command.join(" ") || (other && replacement(fault, other) === fault.did)) {
      const [own, theirs] = [failed, by].map(variablesOf);
      if (theirs && !own) return { by, wayOut: { kind: "instead", form: theirs + fault.did } };
      const first = prepared ?? by.commands.slice(0, by.commands.indexOf(other)).findLast((words) => !isUtility(words));
      const isSetUp = first && kind !== "denial" && kind !== "shell" && kind !== "other";
      return { by, wayOut: isSetUp ? { kind: "after", form: first.join(" ") } : undefined };
    }
    if (other && (!isVague || isSameTask(command, other, hasReport))) {
      const form = replacement(fault, other);
      // A bare utility with other operands does other work.
      const isTelling = kind !== "shell" && !(kind === "flag" && isUtility(other) && !form.includes(" "));
      return { by, wayOut: isTelling ? { kind: "instead", form } : undefined };
    }
    const main = mainCommand(by);
    if (main && !isUtility(main) && !isInquiry(main) && programOf(main) !== "git") prepared = main;
  }
  return undefined;
}

/** Where only other variables made the same command work, they are part of the fault and of its way out. */
export function otherVariables(
  fault: CallFault,
  failed: Call,
  { by, wayOut }: Recovery,
): [CallFault, Recovery] | undefined {
  const [own, theirs] = [variablesOf(failed), variablesOf(by)];
  if (fault.kind !== "other" || wayOut || !own || own === theirs) return undefined;
  return [
    { ...fault, did: own + fault.did, command: [...own.trim().split(" "), ...(fault.command ?? [])] },
    { by, wayOut: { kind: "instead", form: theirs + fault.did } },
  ];
}

/** The same task with other arguments, before any edit. */
export function reworded({ command = [] }: CallFault, later: Call[]): Recovery | undefined {
  const head = headOf(command);
  const edit = later.findIndex(({ edited }) => edited);
  return firstOf(edit < 0 ? later : later.slice(0, edit), (by): Recovery | undefined => {
    const other = by.commands.find(
      (words) => !isInquiry(words) && head.every((word, at) => words[at] === word) && likeness(command, words) > 0,
    );
    return other && by.call.check !== "failed" ? { by, wayOut: { kind: "instead", form: other.join(" ") } } : undefined;
  });
}

/** Any two scripts of one runner look alike, so only this tells that one may stand for the other. */
export function isOtherScript({ kind, name = "" }: CallFault, { kind: how, form }: WayOut): boolean {
  const parts = (text: string): Words => text.split(/[\s:_-]/).map(stemOf);
  const isRelated = parts(name).some((own) =>
    parts(form).some((theirs) => theirs.length > 2 && (own.includes(theirs) || theirs.includes(own))),
  );
  return kind === "script" && how === "instead" && !isRelated;
}

/** `later` are the calls that worked in the next few rounds. */
export function recoveryOf(fault: CallFault, failed: Call, later: Call[], session: Session): Recovery | undefined {
  if (fault.kind === "path") {
    const isRun = fault.command && !isUtility(fault.command);
    return (
      otherPath(fault, later, session) ??
      swappedPath(fault, failed, later, session) ??
      (isRun ? asCommand(otherCommand(fault, failed, later)) : undefined)
    );
  }
  if (fault.command) return otherCommand(fault, failed, later);
  return fault.kind === "denial" || fault.kind === "server" ? undefined : otherName(fault, failed, later);
}

function asCommand(recovery: Recovery | undefined): Recovery | undefined {
  return recovery?.wayOut?.kind === "instead"
    ? { ...recovery, wayOut: { ...recovery.wayOut, kind: "command" } }
    : recovery;
}
