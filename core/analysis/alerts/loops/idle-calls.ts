import type { Detector } from "../../../model/interfaces/detector";
import { splitWhere } from "../../../util/collections";
import { callEvidence, callName, distinctCalls, loopAlert } from "./report";
import { stretchesOf } from "./segments";
import { movedBetween } from "./series";

const SHOWN_CALLS = 3;

export const idleCalls: Detector<"calls"> = {
  family: "loop",
  kind: "idle-calls",
  title: "Calls that do nothing",
  description: "The agent runs command after command that does nothing, or only prints its own words.",
  thresholds: { calls: { standard: 8, meaning: "Such commands, with nothing new done between them." } },
  detect: (activity, { calls }) =>
    stretchesOf(activity).flatMap((segment) =>
      splitWhere(
        segment.steps.filter(({ input, polls, failed }) => input.idles && !polls && !failed),
        movedBetween,
      ).flatMap((members) => {
        const raisedAt = members[calls - 1];
        if (!raisedAt) return [];
        return loopAlert(
          segment,
          { members, raisedAt },
          {
            message: `The agent ran ${members.length} commands in a row that do nothing or only print their own words, such as ${callName(activity, members[0] ?? raisedAt)}.`,
            advice:
              "Interrupt it and ask what it is waiting for. It may think that an earlier result has yet to arrive.",
            evidence: distinctCalls(members)
              .slice(0, SHOWN_CALLS)
              .map((step) => callEvidence(activity, step)),
          },
        );
      }),
    ),
};
