// Works out one session's waste. No token of a round is counted twice. A round that recovers from a failure is the failure's,
// and one that missed the cache is the miss's. In any other, the instructions and listed capabilities stand before the
// conversation, what a compaction would have dropped is the large context's, and a result has only the rounds before that.

import { type Fact, factsOf } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Round } from "../../../../model/rounds";
import type { InstructionWindow } from "../../../../model/rules";
import { MAIN_THREAD } from "../../../../model/session";
import { allTokens, roundUsage } from "../../../../model/usage";
import { type Amount, added, amountOf, multiplied, type Saving, type WasteUse } from "../../../../model/waste";
import { isClaimable, type Step, stepsOf } from "../../../../session/context/rates";
import { groupBy, sum } from "../../../../util/collections";
import { formatTokens, plural } from "../../../../util/format";
import { estimateTokens } from "../../../../util/text";
import { sendingOf } from "../../../rules/cost";
import { instructionName } from "../../../rules/sent-instructions";
import { addCompactions } from "./compactions";
import { Ledger, weightOf } from "./ledger";
import { addMisses } from "./misses";
import { addReads, inCheckout } from "./reads";
import { approvalsOf, hookWaitsOf } from "./waits";

const KEPT_READS = 8;
const LEAST_FILE_TOKENS = 100;

function spentOn(round: Round): Amount {
  const tokens = allTokens(roundUsage(round));
  return round.cost === null ? amountOf(tokens, undefined) : { tokens, cost: round.cost, unpriced: 0 };
}

/** The rows have each file's whole cost in the rounds that they can claim. */
function addInstructions(ledger: Ledger, contexts: Contexts, steps: Step[], windows: InstructionWindow[]): void {
  const [first] = steps;
  const rounds = steps.filter(isClaimable).length;
  if (!first || rounds === 0) return;
  const files = groupBy(contexts.of(first.round).pieces, ({ source: { kind, path } }) =>
    kind === "instructions" || kind === "memory" ? path : undefined,
  );
  const perToken = added(steps.filter(isClaimable).map(({ instructionRate }) => amountOf(1, instructionRate)));
  for (const [path, pieces] of files) {
    const size = sum(pieces, ({ text }) => estimateTokens(text));
    if (size < LEAST_FILE_TOKENS) continue;
    const sent = sendingOf(windows, instructionName(contexts, path));
    const row = Object.assign(
      ledger.row("instructions", inCheckout(contexts.session, path)),
      { size },
      sent.requests > 0 && { sent },
    );
    const text = `Its ${formatTokens(size)} tokens were sent in ${plural(rounds, "round")}.`;
    ledger.spare(row, multiplied(perToken, size), first.round, text, rounds);
  }
}

function worthKeeping(all: Saving[]): Saving[] {
  const reads = all
    .filter(({ kind }) => kind === "repeated_read")
    .sort((a, b) => weightOf(b.spared) - weightOf(a.spared));
  const others = all.filter(({ kind, hadOccasion, price }) => kind !== "repeated_read" && (hadOccasion || price));
  return [...others, ...reads.slice(0, KEPT_READS)];
}

/** `copied` are the rounds that count in another session, and `recovering` those whose cost is a failure's. */
export function wasteOf(
  contexts: Contexts,
  facts: readonly Fact[],
  copied: ReadonlySet<string>,
  recovering: ReadonlySet<Round>,
  windows: InstructionWindow[],
): WasteUse {
  const { session } = contexts;
  const own = session.rounds.filter(({ id }) => !copied.has(id));
  // A total of several requests tells nothing of any one's window.
  const hasTotals = factsOf(facts, "request").some(({ totalOf = 1 }) => totalOf > 1);
  const threads = hasTotals ? [] : [...new Set([MAIN_THREAD, ...session.rounds.map(({ thread }) => thread)])];
  const lanes = stepsOf(
    threads.map((thread) => contexts.lane(thread)),
    (round) => !copied.has(round.id) && !recovering.has(round),
  );
  const [main = []] = lanes;
  const perToken = added(main.filter(isClaimable).map(({ keptRate }) => amountOf(1, keptRate)));
  const ledger = new Ledger();
  addInstructions(ledger, contexts, main, windows);
  for (const steps of lanes) {
    addMisses(ledger, contexts, steps);
    addReads(ledger, contexts, steps, addCompactions(ledger, steps));
  }
  return {
    spent: added(own.map(spentOn)),
    isLowerBound: own.some(({ undercounted }) => undercounted) || undefined,
    isEstimated: own.some(({ pricing }) => pricing?.estimated) || undefined,
    perToken,
    firstRound: main[0]?.round.id,
    savings: worthKeeping(ledger.all()),
    approvals: approvalsOf(contexts, facts, own),
    hooks: hookWaitsOf(own),
  };
}
