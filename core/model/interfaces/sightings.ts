// Counting what sessions did, where a fork repeats the rounds of the session that it came from.

import { digest } from "../../util/digest";
import { plural } from "../../util/format";
import type { HarnessFile } from "../evidence";
import type { SessionUse, Sighting } from "../session-use";
import type { Check, Detection, Subject } from "./check";

export type History = NonNullable<Subject["history"]>;

/** Masks a text that is quoted from a session, knowing all the secrets of that session. */
export type Mask = (text: string) => string;

export type Seen<Item> = Item & { use: SessionUse };

/** Fewer than this do not show that something is never needed. */
export const ENOUGH_SESSIONS = 10;

export function recordedCheck(
  about: Pick<Check, "name" | "title" | "description">,
  run: (subject: Subject, history: History) => Detection[],
): Check {
  return { ...about, reads: "sessions", run: (subject) => (subject.history ? run(subject, subject.history) : []) };
}

/** The earliest first. A round that several sessions hold counts once. */
export function across<Item extends Sighting>(sessions: SessionUse[], pick: (use: SessionUse) => Item[]): Seen<Item>[] {
  const holders = new Map<string, SessionUse>();
  const isHolder = (use: SessionUse, { round, at }: Item): boolean => {
    const key = `${use.root}\0${round ?? at}`;
    if (!holders.has(key)) holders.set(key, use);
    return holders.get(key) === use;
  };
  return sessions
    .flatMap((use) => pick(use).flatMap((item) => (isHolder(use, item) ? [{ ...item, use }] : [])))
    .sort((a, b) => a.at - b.at);
}

/** A session and its forks count as one. */
export function countSessions(among: (SessionUse | { use: SessionUse })[]): number {
  return new Set(among.map((item) => ("use" in item ? item.use : item).root)).size;
}

export function inSessions(among: Parameters<typeof countSessions>[0], { window }: History): string {
  const span = window.days === 1 ? "day" : plural(window.days, "day");
  return `in ${plural(countSessions(among), "session")} of the last ${span}`;
}

export function seenIn({ use, round }: Seen<Sighting>): Detection["seenIn"] {
  return { session: use.session, round };
}

/** Stands for a thing as it was written, in few bytes. */
export function fingerprint(...written: unknown[]): string {
  return digest(JSON.stringify(written)).slice(0, 10);
}

export function isUntouchedSince(at: number, { modifiedAt }: HarnessFile): boolean {
  return modifiedAt !== undefined && modifiedAt <= at;
}

/** Whether something that `file` holds today was already there when the session began. */
export function wasInPlace({ inPlace, startedAt }: SessionUse, file: HarnessFile, print: string): boolean {
  return inPlace.includes(print) || isUntouchedSince(startedAt, file);
}
