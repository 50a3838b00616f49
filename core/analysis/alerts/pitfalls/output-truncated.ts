import { loadAs } from "../../../model/facts";
import type { Detector } from "../../../model/interfaces/detector";
import { CUT_NOTICE } from "../../../session/fingerprints/result";
import { plainText } from "../../../session/fingerprints/steady-text";
import { groupBy } from "../../../util/collections";
import { preview } from "../../../util/text";
import { callEvidence, callName, EXCERPT } from "../loops/report";
import type { FinishedCall } from "../loops/segments";
import { segmentsOf } from "../loops/segments";

/** A channel's own copy of an output may be cut where the model's was not. */
function wasCut({ call, result, asSent, input }: FinishedCall): boolean {
  return call.refs.fullOutput !== undefined || (asSent && result?.cut === true && !input.change);
}

export const outputTruncated: Detector<never> = {
  family: "pitfall",
  kind: "output-truncated",
  title: "Output cut short",
  description: "The model was given only part of a call's output. Agents mostly cope, so this is only a note.",
  isQuiet: true,
  thresholds: {},
  detect(activity) {
    const cut = segmentsOf(activity).flatMap(({ steps }) => steps.filter(wasCut));
    return [...groupBy(cut, ({ round, input }) => `${round.thread}:${input.digest}`)].flatMap(([key, steps]) => {
      const [first] = steps;
      if (!first) return [];
      const given = plainText(loadAs(activity.load, "result", first.call.refs.result)?.content ?? "");
      const notice = preview(given.match(CUT_NOTICE)?.[0] ?? given, EXCERPT);
      const times = steps.length > 1 ? `, ${steps.length} times` : "";
      return {
        key,
        level: "note",
        message: `The model got only part of the output of ${callName(activity, first)}${times}.`,
        advice:
          "If the missing part mattered, have the agent filter the output or read it in parts, or make the command quieter.",
        round: first.round.id,
        rounds: [...new Set(steps.map(({ round }) => round.id))],
        calls: steps.map(({ call }) => call.id),
        evidence: [callEvidence(activity, first), { label: "It was told", text: notice }],
      };
    });
  },
};
