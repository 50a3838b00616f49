import { z } from "zod";
import { blameLines } from "../../../output/blame-text";
import { defineTool } from "./tool";

export const blame = defineTool({
  name: "blame",
  title: "Find the session that wrote something",
  description:
    "Names the sessions that wrote a commit, a file or a line, with the prompt that asked for it. Use it to learn why code is as it is before you change it.",
  input: z.object({ target: z.string().describe("A commit, a path from the project's folder, or PATH:LINE") }),
  answer({ target }, scope) {
    const found = scope.blame(target);
    const hint = found.authors.length > 0 ? "The replay tool shows what else a session did." : undefined;
    return { lines: blameLines(found), hint };
  },
});
