// The names by which the facts of a session find one another. A fact that uses an earlier name reaches back to it.

import { type Fact, factsOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { digest } from "../../util/digest";
import { needsEnding } from "../fingerprints/background";

type Name = string | undefined;

const named = (kind: string, id: Name): Name => id && `${kind} ${id}`;

export const threadName = (thread: Name): Name => (thread === MAIN_THREAD ? undefined : named("thread", thread));
export const promptName = (promptId: Name): Name => named("prompt", promptId);

/** Those that it has in common with the other facts about the same thing. */
function sharedNames(fact: Fact): Name[] {
  // These say the same wherever they stand.
  if (fact.type === "blob" || fact.type === "snapshot" || (fact.type === "session" && fact.at === undefined)) return [];
  const names = [named("entry", fact.entry) ?? named(fact.channel, fact.key), threadName(fact.thread)];
  if ("ids" in fact && fact.ids)
    names.push(named("request", fact.ids.request), named("message", fact.ids.message), named("link", fact.ids.link));
  if ("call" in fact) names.push(named("call", fact.call));
  if ("spilledTo" in fact) names.push(named("file", fact.spilledTo));
  if (fact.type === "file") names.push(named("file", fact.name));
  if (fact.type === "call") names.push(named("batch", fact.batch));
  if (fact.type === "span") names.push(named("trace", fact.trace));
  return names;
}

/** Those by which a later fact may refer to it. */
export function namesGiven(fact: Fact): string[] {
  const names = sharedNames(fact);
  if (fact.type === "request") names.push(named("history", fact.lineage?.whole));
  if (fact.type === "call") names.push(named("task", fact.delegates));
  if (fact.type === "result") names.push(named("job", fact.fingerprint?.job));
  if (fact.type === "gate") names.push(named("run", fact.signals.run?.toString()));
  return names.filter((name) => name !== undefined);
}

/** Of the jobs whose ending changes nothing in their call, such as a server that is asked for its output all day. */
export function idleNames(facts: Fact[]): Set<string> {
  const awaited = new Set(
    factsOf(facts, "call").flatMap(({ call, fingerprint }) => (needsEnding(fingerprint) ? call : [])),
  );
  const starts = factsOf(facts, "result").filter(({ fingerprint }) => fingerprint?.job);
  const names = new Set(starts.flatMap(({ fingerprint }) => named("job", fingerprint?.job) ?? []));
  for (const { call, fingerprint } of starts) if (awaited.has(call)) names.delete(named("job", fingerprint?.job) ?? "");
  return names;
}

/** Those by which it may refer to an earlier fact. */
export function namesUsed(fact: Fact): string[] {
  const names = sharedNames(fact);
  if (fact.type === "entry") names.push(named("entry", fact.parent), named("link", fact.inherits));
  if (fact.type === "request") {
    const { listing, lineage, opens } = fact;
    names.push(listing?.keep ? named("link", listing.base) : undefined);
    names.push(named("history", lineage?.before), named("task", opens?.digest));
  }
  if (fact.type === "call") names.push(named("call", fact.parent), named("job", fact.fingerprint?.job));
  if (fact.type === "job") names.push(named("job", fact.job));
  if (fact.type === "thread")
    names.push(named("call", fact.parentCall), named("task", fact.promptDigest), named("run", fact.run));
  if (fact.type === "session") names.push(named("entry", fact.title?.ifEntry));
  return names.filter((name) => name !== undefined);
}

/** Short enough to be a number, and long enough that a session's names do not meet by chance. */
export const hashOfName = (name: string): number => Number.parseInt(digest(name).slice(0, 13), 16);

export function sortedHashes(...lists: ArrayLike<number>[]): Float64Array {
  return Float64Array.from(lists.flatMap((list) => Array.from(list))).sort();
}

export function hasHash(sorted: Float64Array, hash: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === hash;
}
