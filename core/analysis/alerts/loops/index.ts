import type { Alert } from "../../../model/alerts";
import { ALSO } from "../../../model/alerts";
import type { Detector } from "../../../model/interfaces/detector";
import { firstOf } from "../../../util/collections";
import { chant } from "./chant";
import { compactionThrash } from "./compaction-thrash";
import { cycle } from "./cycle";
import { deniedRetry } from "./denied-retry";
import { editCount } from "./edit-count";
import { editRedone } from "./edit-redone";
import { handedDown } from "./handed-down";
import { hookPingPong } from "./hook-ping-pong";
import { idleCalls } from "./idle-calls";
import { noAction } from "./no-action";
import { noEffect } from "./no-effect";
import { type Itemised, totalSpent } from "./report";
import { sameCall } from "./same-call";
import { sameError } from "./same-error";
import { sameFailure } from "./same-failure";
import { sameWords } from "./same-words";
import { stutter } from "./stutter";

/** Of two that see a loop in the same round, the earlier one names it. Those that know its cause come first. */
export const LOOP_DETECTORS: readonly Detector[] = [
  deniedRetry,
  hookPingPong,
  compactionThrash,
  handedDown,
  chant,
  sameCall,
  sameFailure,
  editRedone,
  sameError,
  cycle,
  noEffect,
  stutter,
  idleCalls,
  sameWords,
  noAction,
  editCount,
];

type Sighting = Alert & Itemised;

function isLoopAlert({ family, level }: Alert): boolean {
  return family === "loop" && level === "alert";
}

/** The first sighting gives the loop its id and its words. The others add their rounds, and one line for each other kind. */
function joined({ loopId, byRound, ...sighting }: Sighting, later: Sighting[]): Alert {
  const first = { ...sighting, id: loopId ?? sighting.id };
  if (later.length === 0) return first;
  const all = [{ ...first, byRound }, ...later];
  const parts = [...new Map(all.flatMap((one) => [...(one.byRound ?? [])]))].sort(([, a], [, b]) => a.at - b.at);
  const others = new Map(later.toReversed().map(({ kind, message }) => [kind, message]));
  others.delete(first.kind);
  return {
    ...first,
    rounds: parts.map(([round]) => round),
    calls: parts.flatMap(([, { calls }]) => calls),
    evidence: [...first.evidence, ...[...others.values()].map((text) => ({ label: ALSO, text }))],
    spent: totalSpent(parts.map(([, used]) => used)),
    ended: all.every(({ ended }) => ended),
  };
}

/** A sighting belongs to an earlier loop if, when it was raised, it shared a round with it. */
export function oneAlertPerLoop(alerts: Sighting[]): Alert[] {
  const loops = new Map<Sighting, Sighting[]>();
  const loopOfRound = new Map<string, Sighting>();
  for (const alert of alerts.filter(isLoopAlert).sort((a, b) => a.at - b.at)) {
    const soFar = alert.rounds.slice(0, alert.rounds.indexOf(alert.round) + 1);
    const first = firstOf(soFar, (round) => loopOfRound.get(round));
    if (first) loops.get(first)?.push(alert);
    else loops.set(alert, []);
    for (const round of alert.rounds) if (!loopOfRound.has(round)) loopOfRound.set(round, first ?? alert);
  }
  return [
    ...[...loops].map(([first, later]) => joined(first, later)),
    ...alerts.filter((alert) => !isLoopAlert(alert)),
  ];
}
