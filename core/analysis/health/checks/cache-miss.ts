import { type Detection, type History, inSessions, recordedCheck } from "../../../model/interfaces/check";
import { spentIn } from "../../../model/interfaces/waste-check";
import type { SavingKind } from "../../../model/waste";
import { plural } from "../../../util/format";
import {
  adviceOf,
  lacksUsage,
  priceOfChange,
  progressIn,
  type Rows,
  savingsIn,
  sparedBy,
  wasteFinding,
} from "./waste/findings";

interface Cause {
  /** It follows "Cache misses". */
  when: string;
  /** What the tokens in the sum are. */
  counted?: string;
  priceOf?: string;
  /** It follows the sum. Left out where no change is known, so that nothing is claimed. */
  savedBy?: string;
  /** The share of the spend from which it is told, where nothing is claimed. */
  toldFrom?: number;
  fix: string;
  isPlain?: boolean;
  hasOccasions?: boolean;
}

/** Providers lose a cache now and then, and nobody can do anything about that. */
const UNEXPLAINED_SHARE = { atTurn: 0.05, other: 0.15 };
const RECORD =
  "After a few sessions with `reins run`, which keeps whole requests, this names the part that changes, if one does.";
const PREMIUM = "The tokens paid for again, at their price above a cache read";

const CAUSES: [SavingKind, (subject: string, rows: Rows) => Cause][] = [
  [
    "short_cache",
    (subject, rows) => ({
      when: `after pauses of under an hour${subject === "main" ? "" : " in subagents"}`,
      priceOf: "the higher price of every write to a one-hour cache",
      savedBy: "A one-hour cache",
      fix: adviceOf(rows, ({ longCache }) => longCache?.(subject !== "main")),
      isPlain: true,
      hasOccasions: true,
    }),
  ],
  [
    "long_pause",
    () => ({
      when: "after breaks in long sessions",
      counted: "The tokens that a compaction would have dropped, at their uncached price",
      priceOf: "the summaries",
      savedBy: "Compacting before the break",
      fix: "Before you leave a long session, run /compact while its cache is warm. If the task is done, start a new session when you come back.",
      hasOccasions: true,
    }),
  ],
  [
    "model_switch",
    () => ({
      when: "from changing the model",
      priceOf: "what the rounds on a cheaper model would have cost more",
      savedBy: "Keeping one model to a session",
      fix: "Each model has its own cache. Choose the model before the first prompt, or change it straight after a compaction. If a skill or command names a model of its own, take that out or run it in a subagent.",
    }),
  ],
  [
    "changed_request",
    (subject) => ({
      when: `from changes to ${subject}`,
      savedBy: "Keeping it the same",
      fix: `Keep ${subject} the same for the length of a session: all that follows it in a request is paid for again. An example's Changed tab shows the difference.`,
      isPlain: true,
    }),
  ],
  [
    "unexplained_miss",
    (subject) =>
      subject === "turn"
        ? {
            when: "at the start of a turn, with no long pause before it",
            fix: `A client builds its request anew for each turn, so an earlier part of it has probably changed. Update the client, and look at what hooks and plugins add at a prompt. ${RECORD}`,
            toldFrom: UNEXPLAINED_SHARE.atTurn,
          }
        : {
            when: "with no cause on record",
            fix: `This is more than a provider loses by itself. If requests go through a gateway, see that it keeps a session with one provider and passes the cache marks on. ${RECORD}`,
            toldFrom: UNEXPLAINED_SHARE.other,
          },
  ],
];

function findingsOf(project: string, history: History): Detection[] {
  const spent = spentIn(history);
  return CAUSES.flatMap(([kind, causeOf]) =>
    [...savingsIn(history, kind)].flatMap(([subject, rows]) => {
      const {
        when,
        counted = PREMIUM,
        priceOf,
        savedBy,
        toldFrom = 0,
        fix,
        isPlain,
        hasOccasions,
      } = causeOf(subject, rows);
      const price = priceOf ? { ...priceOfChange(rows), of: priceOf } : undefined;
      const claim = { label: `Cache misses ${when}`, spared: sparedBy(rows), price, isPlain };
      const { cost, unpriced } = claim.spared;
      if (!savedBy && cost <= spent.cost * toldFrom && unpriced <= spent.unpriced * toldFrom) return [];
      return wasteFinding(rows, claim, spent, ({ worth, arithmetic, times, among }) => ({
        path: project,
        about: `cache misses ${when}`,
        message: `The cache missed ${plural(times, "time")} ${when}. ${savedBy ? `${savedBy} would have saved ${worth}.` : `That cost ${worth}, which is not counted as waste.`}`,
        evidence: `It happened ${inSessions(among, history)}. ${counted}: ${arithmetic}`,
        fix,
        progress: hasOccasions ? progressIn(rows) : undefined,
        ...(!savedBy && { cost: undefined, waste: { label: claim.label } }),
      }));
    }),
  );
}

export const cacheMisses = recordedCheck(
  {
    name: "cache-miss",
    title: "Cache misses",
    lacks: lacksUsage,
    description: `Input that was in the provider's cache was paid for again. There is one finding for each cause: a pause that a one-hour cache would have bridged, a longer break, a change of model, or a part of the request that changed. It claims [what the change would save](history.md#waste), less the change's own price. Misses with no cause on record are reported from ${UNEXPLAINED_SHARE.other * 100}% of the spend, or from ${UNEXPLAINED_SHARE.atTurn * 100}% where they come at the start of a turn, but are not counted as waste.`,
  },
  ({ project }, history) => findingsOf(project, history),
);
