import { countSessions, inSessions, recordedCheck } from "../../../model/interfaces/check";
import { spentIn } from "../../../model/interfaces/waste-check";
import { formatTokens, plural } from "../../../util/format";
import { resolveFrom } from "../../../util/recorded-paths";
import { baseName, estimateTokens } from "../../../util/text";
import { lacksUsage, savingsIn, sparedBy, wasteFinding } from "./waste/findings";
import { AMPLE_TOKENS, LEAST_REPEATED_TOKENS } from "./waste/reads";

const MIN_SESSIONS = 3;
const AMPLE = formatTokens(AMPLE_TOKENS);

export const repeatedRead = recordedCheck(
  {
    name: "repeated-read",
    title: "Large file or output read again and again",
    lacks: lacksUsage,
    description: `The same large file or output filled the window in ${MIN_SESSIONS} or more sessions. Of a file, or of a test, build or lint run, it claims what is above ${AMPLE} tokens. Any result of ${formatTokens(LEAST_REPEATED_TOKENS)} tokens or more counts whole where the window held it already. It clears when the file is gone or short.`,
  },
  ({ project, tree, isAway }, history) => {
    const spent = spentIn(history);
    return [...savingsIn(history, "repeated_read")].flatMap(([subject, rows]) => {
      const { isFile } = rows[0] ?? {};
      if (countSessions(rows) < MIN_SESSIONS) return [];
      const path = isFile ? resolveFrom(project, subject) : project;
      const name = isFile ? baseName(subject) : `\`${subject}\``;
      const size = formatTokens(rows.reduce((most, row) => Math.max(most, row.size ?? 0), 0));
      const label = isFile ? `Reading ${name} whole` : `The output of ${name}`;
      const found = wasteFinding(
        rows,
        { label, spared: sparedBy(rows) },
        spent,
        ({ worth, arithmetic, times, among }) => ({
          path,
          about: subject,
          message: `${name} put up to ${size} tokens in the window, ${plural(times, "time")}. ${isFile ? "Smaller parts" : "A shorter output"} would have saved ${worth}.`,
          evidence: `It was read ${inSessions(among, history)}. What was above ${AMPLE} tokens or in the window already, in each round that carried it: ${arithmetic}`,
          fix: isFile
            ? "Split the file into parts of a few hundred lines, or say in the instructions to search it and read only the lines that matter."
            : "Make it print only a summary and what failed, or say in the instructions to keep its output in a file and search that.",
        }),
      );
      if (found.length === 0 || !isFile || isAway) return found;
      const text = tree.read(path);
      const isLarge = text === undefined ? tree.kindOf(path) === "file" : estimateTokens(text) > AMPLE_TOKENS;
      return isLarge ? found : [];
    });
  },
);
