// What the commands that read sessions share.

import { takeLeftOver } from "../../collector/recorder/left-over";
import { sweep } from "../../collector/recorder/sweep";
import { reinsHome } from "../../collector/system/home";
import { placeSessions } from "../../collector/transcripts/repositories";
import { catchUp, indexSteps } from "../../db/derive";
import { matchRequests, matchSessions } from "../../db/sessions";
import { loadConfig } from "../../db/store/config";
import type { Store } from "../../db/store/connection";
import { explainFault } from "../../db/store/disk";
import { openEvenIfFull } from "../../db/store/open";
import { ProgressLine } from "../output/progress";
import { tell, UsageError } from "../output/terminal";

export function openCaughtUp({ search = false } = {}): Store {
  const store = openEvenIfFull(reinsHome());
  const progress = new ProgressLine();
  try {
    const leftOver = Array.from(takeLeftOver(store, reinsHome(), tell));
    catchUp(store, progress.showDeriving);
    if (placeSessions(store)) catchUp(store);
    // They may have shown that earlier records are of an excluded project.
    if (leftOver.length > 0) sweep(store);
    if (search) for (const step of indexSteps(store)) progress.showDeriving(step);
    progress.clear();
  } catch (error) {
    progress.clear();
    tell(`The latest records are not included: ${explainFault(reinsHome(), error)}`);
  }
  const { problem } = loadConfig(store);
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
