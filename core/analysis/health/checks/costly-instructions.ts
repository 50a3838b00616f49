import type { Progress } from "../../../model/health";
import { type History, inSessions, recordedCheck } from "../../../model/interfaces/check";
import { productOf, spentIn } from "../../../model/interfaces/waste-check";
import type { SessionUse } from "../../../model/session-use";
import { added, multiplied } from "../../../model/waste";
import { sum, uniqueBy } from "../../../util/collections";
import { formatTokens, plural } from "../../../util/format";
import { resolveFrom } from "../../../util/recorded-paths";
import { baseName, estimateTokens } from "../../../util/text";
import { type Occasion, progressOf } from "../progress";
import { adviceOf, lacksUsage, progressIn, type Rows, savingsIn, sparedBy, wasteFinding } from "./waste/findings";

/** About 200 lines, which every task may need. */
const KEPT_TOKENS = 2500;
/** A file is not split for less than one skill's worth. */
const SKILL = { tokens: 2000, entry: 100 };
/** Of what is moved, the share that a session is taken to load all the same. */
const STILL_LOADED = 0.5;
const LONG_TOKENS = KEPT_TOKENS + SKILL.tokens;

/** The share of a file's cost that `tokens` of it have. */
function partOf(rows: Rows, tokens: (moved: number) => number): Rows {
  return rows.map((row) => {
    const { size = 0, spared, times } = row;
    const share = size > LONG_TOKENS ? tokens(size - KEPT_TOKENS) / size : 0;
    return { ...row, spared: multiplied(spared, share), times: share > 0 ? times : 0 };
  });
}

/** A file that is short or gone leaves no row, so every later session of an agent that loaded it confirms that. */
function progressSince(changedAt: number, among: Rows, { sessions }: History): Progress {
  const harnesses = new Set(among.map(({ use }) => use.harness));
  const later = sessions.filter(
    ({ harness, startedAt, rounds }) => harnesses.has(harness) && startedAt > changedAt && rounds > 0,
  );
  const occasionsOf = (uses: SessionUse[], failed: boolean): Occasion[] =>
    uniqueBy(uses, ({ root }) => root).map(({ startedAt }) => ({ at: startedAt, failed }));
  return progressOf(
    [
      ...occasionsOf(
        among.map(({ use }) => use),
        true,
      ),
      ...occasionsOf(later, false),
    ],
    { changedAt },
  );
}

export const costlyInstructions = recordedCheck(
  {
    name: "costly-instructions",
    title: "Costly always-loaded file",
    lacks: lacksUsage,
    description: `An instruction or memory file of more than ${formatTokens(LONG_TOKENS)} tokens was in every round of the main thread. It claims half of what is above ${formatTokens(KEPT_TOKENS)} tokens, since text that is moved to skills is still loaded at times, less ${SKILL.entry} tokens in the list for each skill of ${formatTokens(SKILL.tokens)}. Where \`always-loaded-size\` reports the same file, the two are one finding.`,
  },
  ({ project, files, tree, isAway }, history) => {
    const spent = spentIn(history);
    return [...savingsIn(history, "instructions")].flatMap(([subject, all]) => {
      const path = resolveFrom(project, subject);
      const name = baseName(subject);
      const rows = partOf(all, (moved) => moved * (1 - STILL_LOADED));
      const entries = partOf(all, (moved) => Math.ceil(moved / SKILL.tokens) * SKILL.entry);
      const price = { ...sparedBy(entries), of: "the skills' entries in the list" };
      const claim = { label: `${name} in every round`, spared: sparedBy(rows), price };
      return wasteFinding(rows, claim, spent, ({ worth, arithmetic, among }) => {
        const file = files.find((own) => own.path === path);
        const text = file?.text ?? tree.read(path) ?? "";
        const last = among.at(-1);
        const changedAt = Math.max(file?.modifiedAt ?? 0, last?.use.endedAt ?? 0);
        const whole = added(all.map(({ sent, spared }) => sent ?? spared));
        const requests = sum(all, ({ sent, times }) => sent?.requests ?? times);
        return {
          path,
          about: "cost of always-loaded text",
          message: `${name} adds about ${formatTokens(last?.size ?? 0)} tokens to every round. Loading most of it on demand would have saved ${worth}.`,
          evidence: `It was sent in ${plural(requests, "request")} ${inSessions(all, history)}${whole.tokens > 0 ? `: ${productOf(whole)}` : ""}. Half of what is above ${formatTokens(KEPT_TOKENS)} tokens, in the main thread's rounds that no failure or cache miss has: ${arithmetic}`,
          fix: `Keep in it what every task needs. ${adviceOf(among, ({ loadOnDemand }) => loadOnDemand)}`.trim(),
          progress:
            isAway || estimateTokens(text) > LONG_TOKENS ? progressIn(rows) : progressSince(changedAt, among, history),
        };
      });
    });
  },
);
