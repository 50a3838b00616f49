import { z } from "zod";
import { parseQuery } from "../../../../core/analysis/why/query";
import { whyLines } from "../../why";
import { defineTool, ONE_SESSION } from "./tool";

const LATEST_SESSIONS = 5;

export const why = defineTool({
  name: "why",
  title: "Trace a text to its source",
  description:
    "Says where a text in the model's context came from (file and line, hook or built-in reminder), or why a text in a harness file was never sent. Use it when asked why you followed or ignored a rule.",
  input: z.object({
    text: z.string().describe("A few words of the text. Case, spacing, quotes and Markdown marks do not count"),
    session: ONE_SESSION,
  }),
  answer({ text, session: prefix }, scope) {
    const query = parseQuery(text);
    if ("problem" in query) throw new Error(query.problem);
    const session = prefix ? scope.session(prefix).session.id : undefined;
    const found = scope.why(query, session, LATEST_SESSIONS);
    const hints = [
      !session && !scope.isWide && "Only this project was searched.",
      found.sessions.length === 0 && "Try fewer words.",
      found.hasMore && `These are the latest ${LATEST_SESSIONS} sessions that have it. Give session for an older one.`,
      found.hits.length > 0 && "That a text was in the window does not prove that it caused anything.",
    ];
    return { lines: whyLines(found, true), hint: hints.filter(Boolean).join(" ") };
  },
});
