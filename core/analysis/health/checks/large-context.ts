import { inSessions, recordedCheck } from "../../../model/interfaces/check";
import { spentIn } from "../../../model/interfaces/waste-check";
import { formatTokens, plural } from "../../../util/format";
import { CARRIED_TOKENS, LARGE_TOKENS, SUMMARY_TOKENS } from "./waste/compactions";
import { adviceOf, lacksUsage, priceOfChange, progressIn, savingsIn, sparedBy, wasteFinding } from "./waste/findings";

const LARGE = formatTokens(LARGE_TOKENS);
const COMPACTION = `reads the window, writes a summary of ${formatTokens(SUMMARY_TOKENS)} tokens and caches ${formatTokens(CARRIED_TOKENS)} anew`;

export const largeContext = recordedCheck(
  {
    name: "large-context",
    title: "Rounds on a very large context",
    lacks: lacksUsage,
    description: `Compacting at ${LARGE} tokens would have saved more than it cost. Each thread is played again with such compactions, of which each ${COMPACTION}. Those that would have come just before a thread's end are paid for too.`,
  },
  ({ project }, history) => {
    const rows = savingsIn(history, "large_context").get("") ?? [];
    const price = priceOfChange(rows);
    const claim = {
      label: `Rounds on more than ${LARGE} tokens`,
      spared: sparedBy(rows),
      price: { ...price, of: plural(price.times, "compaction") },
    };
    return wasteFinding(rows, claim, spentIn(history), ({ worth, arithmetic, times, among }) => ({
      path: project,
      about: "large context",
      message: `Long sessions carry their whole past in every round. Compacting at ${LARGE} tokens would have saved ${worth}.`,
      evidence: `${plural(times, "round")} ${inSessions(among, history)} would have been smaller: ${arithmetic} A compaction ${COMPACTION}.`,
      fix: `Start a new session for each task, or compact at about ${LARGE} tokens, which loses some detail. ${adviceOf(among, ({ compactAt }) => compactAt(LARGE_TOKENS))}`.trim(),
      progress: progressIn(rows),
    }));
  },
);
