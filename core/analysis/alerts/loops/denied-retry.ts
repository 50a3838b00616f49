import type { Detector } from "../../../model/interfaces/detector";
import { simpleCommands } from "../../../session/fingerprints/commands";
import { append } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { withSlashes } from "../../../util/recorded-paths";
import { callEvidence, callName, distinctCalls, loopAlert, resultEvidence } from "./report";
import { type SegmentCall, segmentsOf } from "./segments";
import { seriesIn } from "./series";

const SHOWN_CALLS = 4;
/** Words that commands share without being about the same thing. */
const FILLER =
  /^(-.*|.|\d+|run|exec|null|import|true|https?|git|npm|install|add|get|list|show|view|create|update|start)$/;

/** What a call is aimed at: its file, or the names among a command's arguments. The program is what gets respelled. */
function aimsOf({ input, subject }: SegmentCall, project: string | null): string[] {
  const placeOf = (path: string): string => withSlashes(relativeTo(project, path)).replace(/^\.\/|\/$/g, "");
  if (input.kind !== "shell") return [placeOf(subject) || input.digest];
  const names = simpleCommands(subject)
    .flatMap(([program, ...rest]) => (/^(cd|echo)$/.test(program ?? "") && !rest.includes(">") ? [] : rest))
    .flatMap((word) => word.split(/[\0"'`,=<>*]/))
    .map(placeOf)
    .filter((name) => /[\p{L}\p{N}]/u.test(name) && !FILLER.test(name));
  return [...new Set([...names, input.digest])];
}

export const deniedRetry: Detector<"denials"> = {
  family: "loop",
  kind: "denied-retry",
  title: "Denied action retried",
  description: "An action that was denied is tried again, as it was or in new spellings.",
  thresholds: {
    denials: { standard: 3, meaning: "Rounds, close together, with a denied call aimed at the same thing." },
  },
  detect: (activity, { denials }) =>
    segmentsOf(activity).flatMap((segment) => {
      const byAim = new Map<string, SegmentCall[]>();
      for (const step of segment.steps.filter(({ denied }) => denied)) {
        // A person who refuses in other words each time is giving directions.
        const reason = step.call.decision.by === "human" ? step.result?.digest : "";
        for (const aim of aimsOf(step, activity.session.project)) append(byAim, `${reason}:${aim}`, step);
      }
      return [...byAim.values()]
        .flatMap((alike) => seriesIn(alike, { inARow: denials, inAll: denials, gap: 5 }))
        .map((series) => {
          const { members, raisedAt: step } = series;
          const tries = distinctCalls(members);
          const how = tries.length > 1 ? `, in ${tries.length} spellings` : "";
          return loopAlert(segment, series, {
            message: `The agent was denied ${callName(activity, tries[0] ?? step)} and kept trying: ${members.length} denials${how}.`,
            advice:
              "Allow the action, or tell the agent that it is off limits and what to do instead. Check that no other spelling got through.",
            evidence: [
              ...tries.slice(0, SHOWN_CALLS).map((tried) => callEvidence(activity, tried, "Denied")),
              resultEvidence(activity, step, "It was told"),
            ],
            source: step.call.decision.source,
          });
        });
    }),
};
