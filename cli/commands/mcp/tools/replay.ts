import { z } from "zod";
import { describeOutcome } from "../../../../core/model/outcome-words";
import type { Mark } from "../../../../core/model/rounds";
import { timelineOf } from "../../../../core/model/timeline";
import { replayLines } from "../../../output/replay-text";
import { defineTool, ROUND, SESSION } from "./tool";

const OUTPUT_LINES = 20;

/** A command's output can fill dozens of pages, which an agent would have to read to reach the next round. */
function shortened(mark: Mark): Mark {
  const lines = mark.kind === "stdout" || mark.kind === "stderr" ? mark.text.trimEnd().split("\n") : [];
  const left = lines.length - 2 * OUTPUT_LINES;
  if (left <= 1) return mark;
  return { ...mark, text: lines.toSpliced(OUTPUT_LINES, left, `[${left} lines left out]`).join("\n") };
}

export const replay = defineTool({
  name: "replay",
  title: "Replay a session",
  description:
    "Shows a session round by round: prompts, tool calls, and what failed or was denied. Use it to see what was already tried, in an earlier session or in yours before a compaction.",
  input: z.object({
    session: SESSION,
    from: ROUND.describe("Start at this round: its number or id"),
  }),
  answer({ session: prefix, from }, scope) {
    const { contexts, round } = from
      ? scope.round(from, prefix)
      : { contexts: scope.session(prefix), round: undefined };
    const { session } = contexts;
    const turns = session.turns.map((turn) => ({ ...turn, marks: turn.marks.map(shortened) }));
    const steps = timelineOf({ ...session, turns });
    const start = steps.findIndex((step) => step.kind === "round" && step.id === round?.id);
    const opening = from ? [] : [describeOutcome(scope.outcome(contexts))];
    return {
      lines: replayLines(session, contexts.load, steps.slice(Math.max(0, start))).toSpliced(2, 0, ...opening),
      hint: "The context tool has the whole texts: a call's result is in the round after it.",
    };
  },
});
