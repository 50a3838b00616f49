import type { Detector } from "../../../model/interfaces/detector";
import { isAutomatic } from "../../../model/session";
import { plainText, steadyText } from "../../../session/fingerprints/steady-text";
import { splitWhere } from "../../../util/collections";
import { preview } from "../../../util/text";
import { EXCERPT, loopAlert, saidIn } from "./report";
import { type SegmentRound, stretchesOf } from "./segments";
import { seriesIn } from "./series";

/** Runs of rounds with the same key. A round with none ends a run. */
function runsBy(positions: SegmentRound[], keyOf: (position: SegmentRound) => string | undefined): SegmentRound[][] {
  const keyed = positions.map((position) => ({ position, key: keyOf(position) }));
  return splitWhere(keyed, (previous, next) => previous.key !== next.key)
    .filter(([first]) => first?.key !== undefined)
    .map((run) => run.map(({ position }) => position));
}

function wordsOf(text: string): string {
  return steadyText(plainText(text))
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, " ")
    .trim();
}

export const sameWords: Detector<"times"> = {
  family: "loop",
  kind: "same-words",
  title: "Same words, no action",
  description: "The model gives the same answer round after round, and calls no tool.",
  thresholds: { times: { standard: 3, meaning: "Rounds in a row with the same words and no call." } },
  detect(activity, { times }) {
    // To acknowledge each of several different notifications in the same words is batch work, and so is a timer's check.
    const notices = new Map(
      activity.session.turns.map((turn) => [
        turn.id,
        turn.origin === "timer" ? turn.id : isAutomatic(turn) && turn.prompt,
      ]),
    );
    return stretchesOf(activity).flatMap((segment) =>
      runsBy(
        segment.positions.filter(({ round }) => round.state === "answered"),
        ({ round: { text, toolCalls, turn, marks } }) =>
          text && toolCalls.length === 0
            ? `${notices.get(turn ?? "")}:${marks.find(({ from }) => from)?.text}:${wordsOf(text)}`
            : undefined,
      )
        .filter((run) => run.length >= times)
        // A round holds only the start of its text.
        .flatMap((run) => runsBy(run, ({ round }) => wordsOf(saidIn(activity, round))))
        .flatMap((run) => seriesIn(run, { inARow: times }))
        .map((series) => {
          const { text } = series.raisedAt.round;
          return loopAlert(segment, series, {
            message: `The model said “${preview(text, 80)}” ${series.members.length} times in a row and did nothing.`,
            advice: "Stop whatever keeps asking it to go on, and give it one concrete step or a fresh session.",
            evidence: [{ label: "Said each time", text: preview(text, EXCERPT) }],
          });
        }),
    );
  },
};
