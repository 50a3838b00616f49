// What the commands that read sessions share.

import { hasLeftOver } from "../../collector/recorder/waiting";
import { reinsHome } from "../../collector/system/home";
import { needsDeriving, needsIndexing, type Settings } from "../../db/derive/outstanding";
import { matchRequests, matchSessions } from "../../db/sessions";
import { unplacedSessions } from "../../db/sessions/checkouts";
import { hasConfig } from "../../db/store/config-path";
import { homeOf, type Store } from "../../db/store/connection";
import { explainFault } from "../../db/store/disk";
import { openEvenIfFull } from "../../db/store/open";
import { tell, UsageError } from "../output/terminal";

async function settingsOf(store: Store): Promise<Settings & { problem?: string }> {
  return hasConfig(homeOf(store))
    ? (await import("../../db/store/config")).loadConfig(store)
    : { limits: {}, prices: {} };
}

function isOutstanding(store: Store, settings: Settings, search: boolean): boolean {
  return (
    hasLeftOver(homeOf(store)) ||
    needsDeriving(store, settings) ||
    unplacedSessions(store).waiting.length > 0 ||
    (search && needsIndexing(store))
  );
}

/** The code that derives takes longer to load than most commands take to run, so it is loaded only if it has work. */
export async function openCaughtUp({ search = false } = {}): Promise<Store> {
  const store = openEvenIfFull(reinsHome());
  const { problem, ...settings } = await settingsOf(store);
  try {
    if (isOutstanding(store, settings, search)) (await import("./catch-up")).doOutstanding(store, search);
  } catch (error) {
    tell(`The latest records are not included: ${explainFault(reinsHome(), error)}`);
  }
  if (problem) tell(problem);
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
