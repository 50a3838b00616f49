import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import type { SourceKind } from "../../../model/sources";
import { compareRounds } from "../../../session/context/changes";
import { gistOf, pieceKey } from "../../../session/context/passages";
import { uniqueBy } from "../../../util/collections";
import { pairsOf, pieceName } from "./requests";

const RULES: SourceKind[] = ["instructions", "memory", "hook"];

function compactionsIn(activity: Activity): [previous: Round, round: Round][] {
  return pairsOf(activity).filter(
    ([previous, round]) =>
      round.window.summary &&
      !round.history?.extends &&
      [previous, round].every(({ fidelity }) => fidelity !== "partial"),
  );
}

function lostIn(activity: Activity, previous: Round, round: Round): Detection[] {
  const contexts = activity.contexts();
  const { fates = [], missing } = compareRounds(contexts, round);
  const lost = fates.filter(({ fate, passage }) => fate === "lost" && RULES.includes(passage.source.kind));
  if (missing || lost.length === 0) return [];
  const opening = new Set(contexts.of(contexts.lane(round.thread)[0] ?? previous).pieces.map(pieceKey));
  return lost.flatMap(({ passage }) => {
    const wasStanding = passage.pieces.some((piece) => opening.has(pieceKey(piece)));
    // What a hook said about one call is no rule.
    if (passage.source.kind === "hook" && !wasStanding) return [];
    return {
      key: `${round.thread}:${pieceName(activity, passage)}`,
      level: wasStanding ? "alert" : "note",
      message: `A compaction dropped ${pieceName(activity, passage)}, and it was not sent again.`,
      advice: wasStanding
        ? "Move it into the project's main instructions, or have a hook send it again after each compaction."
        : "It returns when a file that it covers is read. If it must always hold, move it into the main instructions.",
      round: round.id,
      rounds: [round.id],
      evidence: [{ label: "It said", text: gistOf(passage) }],
      source: passage.source,
    };
  });
}

export const ruleLostAtCompaction: Detector<never> = {
  family: "pitfall",
  kind: "rule-lost-at-compaction",
  title: "Rule lost at a compaction",
  description: "An instruction left the window at a compaction. It is an alert where it had been there from the start.",
  thresholds: {},
  mayRaise: (activity) => compactionsIn(activity).map(([, round]) => round),
  detect(activity) {
    const found = compactionsIn(activity).flatMap((pair) => lostIn(activity, ...pair));
    return uniqueBy(found, ({ key }) => key);
  },
};
