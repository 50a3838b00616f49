import type { Detector } from "../../../model/interfaces/detector";
import { callEvidence, distinctCalls, loopAlert, stepsDuring } from "./report";
import { segmentsOf } from "./segments";
import { seriesIn } from "./series";

const SHOWN = 3;

export const compactionThrash: Detector<"compactions" | "roundsApart"> = {
  family: "loop",
  kind: "compaction-thrash",
  title: "Compaction thrash",
  description: "The window fills up again within a few rounds of each compaction.",
  thresholds: {
    compactions: { standard: 3, meaning: "Compactions that follow each other closely." },
    roundsApart: { standard: 8, meaning: "The most rounds between two compactions that count as close." },
  },
  detect: (activity, { compactions, roundsApart }) =>
    segmentsOf(activity).flatMap((segment) =>
      seriesIn(
        segment.positions.filter(({ compacted }) => compacted),
        { inARow: compactions, inAll: compactions, gap: roundsApart, progressed: () => false },
      ).map((series) => {
        const { members, raisedAt } = series;
        const rounds = (members.at(-1) ?? raisedAt).index - (members[0] ?? raisedAt).index + 1;
        const marks = members.flatMap(({ round }) => round.marks.filter(({ kind }) => kind === "compaction"));
        const calls = distinctCalls(stepsDuring(segment, series));
        return loopAlert(segment, series, {
          message: `The conversation was compacted ${members.length} times in ${rounds} rounds.`,
          advice:
            "Find what fills the window each time, such as a large file or output, and have the agent read it in parts or through a subagent.",
          evidence: [
            ...marks.slice(0, SHOWN).map(({ text }) => ({ label: "Compaction", text })),
            ...calls.slice(0, SHOWN).map((step) => callEvidence(activity, step, "Between them")),
          ],
        });
      }),
    ),
};
