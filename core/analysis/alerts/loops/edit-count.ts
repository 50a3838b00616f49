import type { Detector } from "../../../model/interfaces/detector";
import { groupBy } from "../../../util/collections";
import { fileName, hasEnded, spentIn, totalSpent } from "./report";
import { segmentsOf } from "./segments";

export const editCount: Detector<"edits"> = {
  family: "loop",
  kind: "edit-count",
  title: "Many edits of one file",
  description: "One thread has edited a file many times. Most sessions do, so this is only a note.",
  isQuiet: true,
  thresholds: { edits: { standard: 5, meaning: "Edits of one file in one thread." } },
  detect(activity, { edits }) {
    const all = segmentsOf(activity).flatMap((segment) =>
      segment.steps.filter(({ edited }) => edited).map((step) => ({ segment, step })),
    );
    return [...groupBy(all, ({ segment, step }) => `${segment.thread}:${step.subject}`)].flatMap(([key, own]) => {
      const [enough, last] = [own[Math.ceil(edits) - 1], own.at(-1)];
      if (!enough || !last) return [];
      const rounds = [...new Set(own.map(({ step }) => step.round))];
      return {
        key,
        level: "note",
        message: `${fileName(activity, last.step.subject)} was edited ${own.length} times.`,
        advice: "This is usually ordinary work. If the edits keep touching the same lines, ask the agent for its plan.",
        round: enough.step.round.id,
        rounds: rounds.map(({ id }) => id),
        calls: own.map(({ step }) => step.call.id),
        evidence: [{ label: "File", text: last.step.subject }],
        spent: totalSpent(rounds.map(spentIn)),
        ended: hasEnded(last.segment, last.step),
      };
    });
  },
};
