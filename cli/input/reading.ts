// What the commands that read sessions share.

import { hasLeftOver } from "../../collector/recorder/waiting";
import { reinsHome } from "../../collector/system/home";
import { attempt } from "../../core/util/attempt";
import { needsDeriving, needsIndexing } from "../../db/derive/outstanding";
import { matchRequests, matchSessions } from "../../db/sessions";
import { unplacedSessions } from "../../db/sessions/checkouts";
import { homeOf, type Store } from "../../db/store/connection";
import { openEvenIfFull } from "../../db/store/open";
import { UsageError } from "../output/terminal";

function isOutstanding(store: Store, search: boolean): boolean {
  return (
    hasLeftOver(homeOf(store)) ||
    needsDeriving(store) ||
    unplacedSessions(store).waiting.length > 0 ||
    (search && needsIndexing(store))
  );
}

/** The code that derives takes longer to load than most commands take to run, so it is loaded only if it has work. */
export async function openCaughtUp({ search = false } = {}): Promise<Store> {
  const store = openEvenIfFull(reinsHome());
  // A fault is met again by the work itself, which says what it is.
  if (attempt(() => isOutstanding(store, search)) ?? true) (await import("./catch-up")).doOutstanding(store, search);
  return store;
}

/** The one id that a prefix means. */
export function onlyMatch(noun: string, prefix: string, match: (prefix: string) => string[], hint: string): string {
  if (prefix.trim() === "") throw new UsageError(`Name the ${noun}. ${hint}`);
  const [first, ...others] = match(prefix.trim());
  if (first === undefined) throw new Error(`No ${noun} has an id that starts with "${prefix}". ${hint}`);
  if (others.length > 0)
    throw new Error(`"${prefix}" is ambiguous. It could mean the ${noun} ${[first, ...others].join(", or ")}.`);
  return first;
}

export function onlySession(store: Store, prefix: string): string {
  return onlyMatch("session", prefix, (start) => matchSessions(store, start), "reins sessions lists them.");
}

export function onlyRound(store: Store, prefix: string): string {
  return onlyMatch("round", prefix, (start) => matchRequests(store, start), "reins show SESSION lists them.");
}
