import { z } from "zod";
import { timelineOf } from "../../../../core/model/timeline";
import { replayLines } from "../../../output/replay-text";
import { defineTool, ROUND, SESSION } from "./tool";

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
    const steps = timelineOf(session);
    const start = steps.findIndex((step) => step.kind === "round" && step.id === round?.id);
    return {
      lines: replayLines(session, contexts.load, steps.slice(Math.max(0, start))),
      hint: "The context tool has the whole texts: a call's result is in the round after it.",
    };
  },
});
