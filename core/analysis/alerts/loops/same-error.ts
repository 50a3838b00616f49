import type { Detector } from "../../../model/interfaces/detector";
import { groupBy } from "../../../util/collections";
import { shortTool } from "../../../util/format";
import { preview } from "../../../util/text";
import { callEvidence, distinctCalls, loopAlert, resultEvidence } from "./report";
import { type Move, stintsOf } from "./segments";
import { seriesIn } from "./series";

const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_./\\@-]{0,200}[\p{L}\p{N}_])?/gu;
const SHOWN_CALLS = 3;

/**
 * An error often quotes the argument that caused it, which is taken out. A check's report is left whole: that another
 * file fails too is worth knowing.
 */
function errorOf({ call, input, result, subject, errorHead }: Move): string | undefined {
  if (call.outcome === "invalid" && errorHead) return errorHead.split("\n", 1)[0];
  if (!result || result.blank) return undefined;
  if (result.gist === undefined || input.checks) return result.gist ?? result.digest;
  const given = new Set(subject.match(WORD));
  return result.gist.replace(WORD, (word) => (given.has(word) ? "" : word)).replace(/[\s/-]+/g, " ");
}

export const sameError: Detector<"errors" | "whileInvestigating"> = {
  family: "loop",
  kind: "same-error",
  title: "Same error, other arguments",
  description: "A tool is tried with varied arguments and keeps giving the same error.",
  thresholds: {
    errors: { standard: 5, meaning: "Rounds that get the error, with nothing new learned between them." },
    whileInvestigating: {
      standard: 10,
      meaning: "Rounds that get the error, even though the agent learns other things.",
    },
  },
  detect: (activity, { errors, whileInvestigating }) =>
    stintsOf(activity).flatMap((stint) => {
      const byError = groupBy(stint.moves, (move) => {
        const error = move.failed && !move.denied && !move.polls && !move.input.probes ? errorOf(move) : undefined;
        return error === undefined ? undefined : `${move.call.tool}:${error}`;
      });
      return [...byError.values()]
        .flatMap((alike) => seriesIn(alike, { inARow: errors, inAll: whileInvestigating, gap: 10 }))
        .flatMap((series) => {
          const { members, raisedAt: move } = series;
          const tries = distinctCalls(members);
          if (tries.length < 2) return [];
          const error = resultEvidence(activity, move, "Error each time");
          return loopAlert(stint, series, {
            message: `${shortTool(move.call.tool)} gave the same error ${members.length} times, for ${tries.length} different inputs: “${preview(error.text, 80)}”.`,
            advice:
              "Interrupt it: varying the arguments is not helping. Remove the cause of the error, or show it a call that works.",
            evidence: [error, ...tries.slice(0, SHOWN_CALLS).map((tried) => callEvidence(activity, tried, "Tried"))],
          });
        });
    }),
};
