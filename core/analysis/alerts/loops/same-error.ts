import type { Detector } from "../../../model/interfaces/detector";
import { groupBy } from "../../../util/collections";
import { shortTool } from "../../../util/format";
import { preview } from "../../../util/text";
import { callEvidence, distinctCalls, loopAlert, resultEvidence } from "./report";
import { type SegmentCall, stretchesOf } from "./segments";
import { seriesIn } from "./series";

const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_./\\@-]{0,200}[\p{L}\p{N}_])?/gu;
const SHOWN_CALLS = 3;

/**
 * An error often quotes the argument that caused it, which is taken out. A check's report is left whole: that another
 * file fails too is worth knowing.
 */
function errorOf({ call, input, result, subject, errorHead }: SegmentCall): string | undefined {
  if (call.outcome === "invalid" && errorHead) return errorHead.split("\n", 1)[0];
  if (!result || result.blank) return undefined;
  if (result.gist === undefined || input.checks) return result.gist ?? result.digest;
  const given = new Set(subject.match(WORD));
  return result.gist.replace(WORD, (word) => (given.has(word) ? "" : word)).replace(/[\s/-]+/g, " ");
}

function fileOf({ input, subject }: SegmentCall): string | undefined {
  return input.change || input.kind === "read" ? subject : undefined;
}

export const sameError: Detector<"errors" | "aboutOneFile" | "whileInvestigating"> = {
  family: "loop",
  kind: "same-error",
  title: "Same error, other arguments",
  description: "A tool is tried with varied arguments and keeps giving the same error.",
  thresholds: {
    errors: { standard: 5, meaning: "Rounds that get the error, with nothing new learned between them." },
    aboutOneFile: {
      standard: 5,
      meaning: "Rounds, close together, that get the error about one file, whatever else happens.",
    },
    whileInvestigating: {
      standard: 10,
      meaning: "Rounds that get the error, even though the agent learns other things.",
    },
  },
  detect: (activity, { errors, aboutOneFile, whileInvestigating }) =>
    stretchesOf(activity).flatMap((segment) => {
      const byError = groupBy(segment.steps, (step) => {
        const error = step.failed && !step.denied && !step.polls && !step.input.probes ? errorOf(step) : undefined;
        return error === undefined ? undefined : `${step.call.tool}:${error}`;
      });
      return [...byError.values()]
        .flatMap((alike) => [
          ...seriesIn(alike, { inARow: errors, inAll: whileInvestigating, gap: 10 }),
          // The agent gets round the error each time, and then runs into it again.
          ...[...groupBy(alike, fileOf).values()].flatMap((own) =>
            seriesIn(own, { inARow: aboutOneFile, gap: 5, progressed: () => false }),
          ),
        ])
        .flatMap((series) => {
          const { members, raisedAt: step } = series;
          const tries = distinctCalls(members);
          if (tries.length < 2) return [];
          const error = resultEvidence(activity, step, "Error each time");
          return loopAlert(segment, series, {
            message: `${shortTool(step.call.tool)} gave the same error ${members.length} times, for ${tries.length} different inputs: “${preview(error.text, 80)}”.`,
            advice:
              "Interrupt it: varying the arguments is not helping. Remove the cause of the error, or show it a call that works.",
            evidence: [error, ...tries.slice(0, SHOWN_CALLS).map((tried) => callEvidence(activity, tried, "Tried"))],
          });
        });
    }),
};
