import { z } from "zod";
import { outcomeLines, USUAL_SCREEN } from "../../../output/outcome-text";
import { defineTool, SESSION } from "./tool";

export const summary = defineTool({
  name: "summary",
  title: "Sum up a session",
  description:
    "Says what a session came to: what was asked, how each turn ended, the files changed, commits, and the last verdict of each check. Use it before replay.",
  input: z.object({
    session: SESSION,
    all: z.boolean().optional().describe("List every row, not only a screenful"),
  }),
  answer({ session: prefix, all }, scope) {
    const contexts = scope.session(prefix);
    const screen = { ...USUAL_SCREEN, ...(all && { rows: Infinity }) };
    return {
      lines: outcomeLines(contexts.session, scope.outcome(contexts), screen),
      hint: "#N is a round's number, which replay takes as from.",
    };
  },
});
