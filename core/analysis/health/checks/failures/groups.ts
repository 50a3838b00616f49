// One fault across sessions, with what those sessions agree on.

import type { Failure, FailureTime, Fault, Instruction, WayOut } from "../../../../model/failures";
import { across, countSessions, type Seen } from "../../../../model/interfaces/check";
import type { SessionUse } from "../../../../model/session-use";
import { groupBy, maxBy, uniqueBy } from "../../../../util/collections";
import { foldersOf } from "../../../../util/recorded-paths";
import { markOf } from "./forms";

const SAME_SHARE = 2 / 3;

export type Time = Seen<FailureTime & { failure: Failure }>;

export interface Group extends Fault, Pick<Failure, "tool"> {
  /** The earliest first: all of them, and the first of each session. */
  times: Time[];
  firsts: Time[];
  /** The latest first: the examples, from which all its texts are. */
  quoted: Time[];
  /** With the sessions that agree on it, the latest first. */
  wayOut?: WayOut & { times: Time[] };
  cause?: Instruction & { times: Time[] };
  /** The very same form also worked in that time, as in another folder. */
  comesAndGoes: boolean;
}

/** The largest set of them that agree. Of equals, the latest. */
function commonest(times: Time[], keyOf: (failure: Failure) => string | undefined): Time[] {
  const sets = groupBy(times.toReversed(), ({ failure }) => keyOf(failure));
  return maxBy(sets.values(), ({ length }) => length) ?? [];
}

/** Without the last words that it shares with the failing form, as far as `common` leaves them out. */
function wayOutOf({ did, wayOut }: Failure, common: string): WayOut | undefined {
  const rest = did.startsWith(`${common} `) ? did.slice(common.length) : "";
  return rest && wayOut?.form.endsWith(rest) ? { ...wayOut, form: wayOut.form.slice(0, -rest.length) } : wayOut;
}

function agreedWayOut(firsts: Time[], did: string): Group["wayOut"] {
  const agreeing = commonest(firsts, (failure) => JSON.stringify(wayOutOf(failure, did)));
  const wayOut = agreeing[0] && wayOutOf(agreeing[0].failure, did);
  const known = firsts.filter(({ failure }) => failure.wayOut).length;
  const isAgreed = agreeing.length >= Math.max(2, firsts.length / 4) && agreeing.length > known / 2;
  return wayOut && isAgreed && wayOut.form !== did ? { ...wayOut, times: agreeing } : undefined;
}

/** A line that was there in only a few of the sessions does not explain the others. */
function agreedCause(firsts: Time[]): Group["cause"] {
  const times = commonest(firsts, ({ cause }) => cause && `${cause.path} ${cause.text}`);
  const cause = times[0]?.failure.cause;
  const explained = firsts.filter(({ failure }) => failure.cause).length;
  const unasked = firsts.filter(({ failure }) => !failure.isAsked).length;
  return cause && times.length >= 2 && explained >= unasked / 2 ? { ...cause, times } : undefined;
}

/** The words with which all of them start, unless that says too little. */
function commonForm(firsts: Time[], usual: Failure): string {
  const isReplaced = usual.isIndirect && usual.wayOut?.kind === "instead";
  if (usual.kind !== "denial" && usual.kind !== "other" && !isReplaced) return usual.did;
  const words = usual.did.split(" ");
  const forms = firsts.map(({ failure }) => failure.did.split(" "));
  // One reason may stop many files or programs, and none of them stands for the others.
  if (usual.kind === "denial" && forms.filter(([first]) => first === words[0]).length <= firsts.length * SAME_SHARE) {
    const isShared = (folder: string): boolean => firsts.every(({ failure }) => failure.did.startsWith(folder));
    return foldersOf(words[0] ?? "").findLast(isShared) ?? usual.tool ?? usual.did;
  }
  const differs = words.findIndex((word, index) => forms.some((form) => form[index] !== word));
  return differs > 0 ? words.slice(0, differs).join(" ") : usual.did;
}

/** The sessions from the first that failed to the last. */
export function during(sessions: SessionUse[], firsts: Time[]): SessionUse[] {
  const [first, last] = [firsts[0]?.use.startedAt ?? 0, firsts.at(-1)?.at ?? 0];
  return sessions.filter(({ startedAt }) => startedAt >= first && startedAt <= last);
}

/** To look for a file in a folder that is gone is to look for that folder. */
function byMissingFolder(times: Time[], isGone: (path: string) => boolean): Time[] {
  const paths = new Set(times.flatMap(({ failure }) => (failure.kind === "path" ? failure.did : [])));
  return times.map((time) => {
    const folders = time.failure.kind === "path" ? foldersOf(time.failure.did).map((own) => own.slice(0, -1)) : [];
    const did = folders.find((folder) => paths.has(folder) && isGone(folder));
    return did ? { ...time, failure: { ...time.failure, key: did, did, name: undefined, wayOut: undefined } } : time;
  });
}

export function groupsOf(sessions: SessionUse[], least: number, isGone: (path: string) => boolean): Group[] {
  const all = across(sessions, ({ failures }) =>
    failures.flatMap((failure) => failure.times.map((time) => ({ ...time, failure }))),
  );
  return [
    ...groupBy(byMissingFolder(all, isGone), ({ failure }) => `${failure.kind}\0${failure.key}`).values(),
  ].flatMap((times) => {
    if (countSessions(times) < least) return [];
    const firsts = uniqueBy(times, ({ use }) => use.root);
    const [usual] = commonest(firsts, ({ did }) => did);
    if (!usual) return [];
    const { kind, key, name, said, tool, isIndirect, via, rule } = usual.failure;
    const did = commonForm(firsts, usual.failure);
    const wayOut = agreedWayOut(firsts, did);
    const isLack = !isIndirect && !wayOut && ["command", "script", "path"].includes(kind);
    // A program may be on one person's machine and not on another's, so there only the same sessions tell.
    const peers = kind === "command" ? firsts.map(({ use }) => use) : during(sessions, firsts);
    const mark = markOf(did);
    const comesAndGoes = isLack && peers.filter(({ worked }) => worked.includes(mark)).length >= firsts.length / 2;
    const named = comesAndGoes ? undefined : agreedCause(firsts);
    const cause = isIndirect && wayOut?.kind !== "instead" ? undefined : named;
    const telling = [usual, cause?.times[0] ?? usual, wayOut?.times[0] ?? usual, ...firsts.slice(-3).reverse()];
    const quoted = [...new Set(telling)].slice(0, 3).sort((a, b) => b.at - a.at);
    return {
      kind,
      key,
      did,
      name,
      said,
      tool,
      isIndirect,
      via,
      rule,
      times,
      firsts,
      quoted,
      wayOut,
      cause,
      comesAndGoes,
    };
  });
}
