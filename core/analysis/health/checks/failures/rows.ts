// What a scan keeps of a session's failures, and of the work that went well.

import type { Piece } from "../../../../model/context";
import type { Fact } from "../../../../model/facts";
import type { Failure, FailureTime, FailureUse, Fault } from "../../../../model/failures";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Round } from "../../../../model/rounds";
import { MAIN_THREAD, type Session } from "../../../../model/session";
import { groupBy, once, sum } from "../../../../util/collections";
import { foldersOf } from "../../../../util/recorded-paths";
import { wholeWords } from "../../../../util/text";
import { type Call, callsByThread } from "./calls";
import { askedPath, asksFor, causeOf, windowOf } from "./cause";
import { type CallFault, faultOf } from "./faults";
import { GLOB, headOf, isFlag, isGlobbing, isInquiry, isUtility, markOf, pathIn, wholeForm } from "./forms";
import { hookFaults } from "./hooks";
import { isOtherScript, nameOf, otherVariables, pathsOf, type Recovery, recoveryOf, reworded } from "./recovery";

const MAX_FAULTS = 24;
/** Each needs a whole request to be rebuilt. */
const MAX_CAUSES = 8;
/** A hook may crash at every call. */
const MAX_TIMES = 50;
const MAX_MARKS = 300;
const MAX_TEXT = 160;
/** Some agents load these by reading them like any file. */
const GUIDE = /(?:^|\/)(?:SKILL|AGENTS)\.md$/;
/** How far a way out is looked for. */
const NEXT = { rounds: 6, calls: 40 };

/** A check that ran and found fault has worked. */
const hasWorked = ({ call }: Call): boolean => call.outcome === "ran" && (!call.failed || call.check === "failed");

/** The forms by which a later scan may ask for it, the most telling first. */
function formsOf(call: Call, session: Session): string[] {
  const commands = call.commands.filter((words) => !isInquiry(words));
  const heads = commands.flatMap((words) => {
    const head = headOf(words).map((word) => (word.includes("/") ? pathIn(session, word) : word));
    const flags = words.filter(isFlag).map((flag) => `${head.join(" ")} ${flag.split("=", 1)}`);
    return [...head.map((_, index) => head.slice(0, index + 1).join(" ")), ...flags.slice(0, 3)];
  });
  const isNamed = call.action && call.commands.length === 0 && /^\S{1,60}$/.test(nameOf(call));
  return [
    call.call.tool,
    ...(call.commands.some(isGlobbing) ? [GLOB] : []),
    ...heads,
    ...(isNamed ? [nameOf(call)] : []),
  ];
}

/** The folders in which it changed a file, and its commands whole. */
function detailsOf({ edited, subject, commands }: Call, session: Session): string[] {
  const folders = edited && commands.length === 0 ? foldersOf(pathIn(session, subject)) : [];
  return [...folders, ...commands.flatMap((words) => (isUtility(words) ? [] : (wholeForm(words) ?? [])))];
}

/** The rounds that would not have been needed: up to the one that got it right, or else the next alone. */
function spentOn(failed: Call, recovery: Recovery | undefined, lane: Round[], later: Call[]): Round[] {
  const last = recovery && recovery.wayOut?.kind !== "command" ? recovery.by.index : failed.index + 1;
  const otherWork = new Set(later.filter(({ edited }) => edited).map(({ round }) => round));
  return lane
    .slice(failed.index + 1, last + 1)
    .filter((round, index) => round.turn === failed.round.turn && (index === 0 || !otherWork.has(round)));
}

function shortened(fault: Fault): Fault {
  const [key = "", did = "", said = "", name] = [fault.key, fault.did, fault.said, fault.name].map(
    (text) => text && wholeWords(text, MAX_TEXT),
  );
  return { ...fault, key, did, said, name };
}

function instructionsOf(contexts: Contexts): FailureUse["instructions"] {
  const [first] = contexts.lane(MAIN_THREAD);
  const byPath = groupBy(first ? contexts.of(first).pieces : [], ({ source: { kind, path } }) =>
    kind === "instructions" && path ? pathIn(contexts.session, path) : undefined,
  );
  return Object.fromEntries([...byPath].map(([path, own]) => [path, markOf(own.map(({ text }) => text).join(""))]));
}

/** The rounds that recovering took are added to `counted`. */
export function failuresOf(contexts: Contexts, facts: readonly Fact[], counted = new Set<Round>()): FailureUse {
  const { session } = contexts;
  const failures = new Map<string, Failure>();
  const [forms, paths, details] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const threads = callsByThread(contexts, facts);
  const written = new Set(threads.flat().flatMap((call) => (call.edited ? pathIn(session, call.subject) : [])));
  const skills = new Map(
    threads.flat().flatMap((call) => {
      const [path, other] = hasWorked(call) ? pathsOf(call, session) : [];
      return path && !other && GUIDE.test(path) ? [[call.call.id, path] as const] : [];
    }),
  );
  let causes = 0;

  const timeOf = (round: Round, spent: Round[]): FailureTime => {
    const own = spent.filter((one) => !counted.has(one) && counted.add(one));
    const cost = Number(sum(own, (one) => one.cost ?? 0).toPrecision(4));
    return { at: round.startedAt, round: round.id, rounds: own.length, cost };
  };
  const windowAt = ({ round }: Call): Piece[] => windowOf(contexts.of(round).pieces, skills);
  const spelt = new Map<string, boolean>();
  /** Where a line spells out the command, its arguments may be what is wrong, though its start works with others. */
  const asSpelt = (fault: CallFault, call: Call, later: Call[]): CallFault | undefined => {
    const did = fault.kind === "other" && !call.result?.summary?.failed && wholeForm(fault.command ?? []);
    if (!did || did === fault.did || later.some(({ commands }) => commands.some((own) => own.join(" ") === did)))
      return undefined;
    if (!spelt.has(did) && spelt.size < MAX_CAUSES) spelt.set(did, asksFor(did, windowAt(call)));
    return spelt.get(did) ? { ...fault, did, key: `${did}: ${fault.key}` } : undefined;
  };
  const recovered = (fault: CallFault, call: Call, later: Call[]): [CallFault, Recovery | undefined] => {
    const recovery = recoveryOf(fault, call, later, session);
    const reset = recovery && otherVariables(fault, call, recovery);
    if (reset && asksFor(reset[0].did, windowAt(call))) return reset;
    // A flag that was dropped is at fault, and not the lack of the one that came in its place.
    const isSwapped =
      recovery?.wayOut?.form.startsWith(`${fault.did} -`) &&
      fault.command?.some((word) => isFlag(word) && !recovery.by.commands.flat().includes(word));
    const whole = (!recovery?.wayOut || isSwapped) && asSpelt(fault, call, later);
    if (whole) return [whole, reworded(whole, later)];
    const { wayOut } = recovery ?? {};
    // The agent only went on to the next thing that it was told to run.
    const isNextStep = wayOut && isOtherScript(fault, wayOut) && asksFor(wayOut.form, windowAt(call));
    return [fault, isNextStep ? undefined : recovery];
  };
  const usedFolders = once(
    () =>
      new Set(
        threads
          .flat()
          .flatMap(({ input, failed }) =>
            input.path && !failed && (input.kind === "read" || input.change)
              ? foldersOf(pathIn(session, input.path))
              : [],
          ),
      ),
  );
  const searched = new Map<string, string | undefined>();
  /** Most searches that find nothing are ordinary, so only one for a path that the harness names is kept. */
  const asAsked = (fault: CallFault, call: Call): CallFault | undefined => {
    if (!searched.has(fault.did) && searched.size < MAX_CAUSES && !usedFolders().has(`${fault.did}/`))
      searched.set(fault.did, askedPath(fault, windowAt(call)));
    const did = searched.get(fault.did);
    return did ? { ...fault, key: did, did, name: undefined } : undefined;
  };
  const note = (found: CallFault, call: Call, later: Call[]): void => {
    const [fault, recovery] = recovered(found, call, later);
    const wayOut = recovery?.wayOut && { ...recovery.wayOut, form: wholeWords(recovery.wayOut.form, MAX_TEXT) };
    // Where the error does not tell, only what came next can show that it was not the work that failed.
    const isOrdinary = call.result?.summary?.failed || (recovery && !wayOut);
    if ((fault.kind === "other" || fault.isIndirect) && !wayOut && isOrdinary) return;
    const key = `${fault.kind}\0${fault.key}`;
    let failure = failures.get(key);
    if (!failure && failures.size >= MAX_FAULTS) return;
    if (!failure) {
      const { command, ...own } = fault;
      const mayHaveCause = fault.kind !== "shell" && causes++ < MAX_CAUSES;
      failure = {
        ...shortened(own),
        tool: call.call.tool,
        call: wholeWords(call.action?.kind === "shell" ? call.action.command : fault.did, MAX_TEXT),
        times: [],
        ...(mayHaveCause && causeOf(fault, wayOut, windowAt(call), session)),
      };
      failures.set(key, failure);
    }
    failure.wayOut ??= wayOut;
    failure.isUnsure &&= fault.isUnsure;
    failure.isProbe &&= fault.isProbe;
    failure.isHidden &&= fault.isHidden;
    failure.times.push(timeOf(call.round, spentOn(call, recovery, contexts.lane(call.round.thread), later)));
  };

  for (const calls of threads) {
    const faults = calls.map((call) => faultOf(call, session));
    const isSound = (call: Call, at: number): boolean =>
      hasWorked(call) && (!faults[at] || (faults[at].kind === "other" && Boolean(call.result?.summary?.failed)));
    for (const [at, call] of calls.entries()) {
      if (isSound(call, at)) {
        for (const form of formsOf(call, session)) forms.add(form);
        for (const path of pathsOf(call, session)) paths.add(path);
        for (const detail of detailsOf(call, session)) details.add(detail);
      }
      const found = faults[at];
      const fault = found?.isUnsure && !found.command ? asAsked(found, call) : found;
      // To look for a file and then write it is how one is made.
      if (!fault || (fault.kind === "path" && written.has(fault.did))) continue;
      const later = calls
        .slice(at + 1, at + 1 + NEXT.calls)
        .filter((next, offset) => isSound(next, at + 1 + offset))
        .filter(
          ({ index, round }) =>
            index > call.index && index <= call.index + NEXT.rounds && round.turn === call.round.turn,
        );
      note(fault, call, later);
    }
  }
  for (const { fault, round, tool } of hookFaults(contexts)) {
    const key = `${fault.kind}\0${fault.key}`;
    if (!failures.has(key) && failures.size < MAX_FAULTS) failures.set(key, { ...shortened(fault), tool, times: [] });
    const { next } = fault.kind === "hook_block" ? contexts.neighbours(round) : {};
    const times = failures.get(key)?.times;
    if (times && times.length < MAX_TIMES) times.push(timeOf(round, next && next.turn === round.turn ? [next] : []));
  }
  const worked = [
    ...[...forms].slice(0, MAX_MARKS),
    ...[paths, details].flatMap((own) => [...own].slice(0, MAX_MARKS / 2)),
  ];
  return {
    failures: [...failures.values()],
    worked: worked.map(markOf).join(" "),
    instructions: instructionsOf(contexts),
  };
}
