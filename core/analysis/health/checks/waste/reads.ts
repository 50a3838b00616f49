// A thread's large results, and what it cost to write each to the cache and to carry it until the next compaction.

import { loadAs } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Session } from "../../../../model/session";
import { withoutScripts } from "../../../../model/timeline";
import { type Amount, added, amountOf, multiplied, NOTHING } from "../../../../model/waste";
import { isClaimable, type Step } from "../../../../session/context/rates";
import { digest } from "../../../../util/digest";
import { formatTokens } from "../../../../util/format";
import { pathBelow, withSlashes } from "../../../../util/recorded-paths";
import { estimateTokens, wholeWords } from "../../../../util/text";
import type { Ledger } from "./ledger";

/** About 350 lines of code. A file, or the output of a check, need be no longer. */
export const AMPLE_TOKENS = 4000;
export const LEAST_REPEATED_TOKENS = 2000;
const SUBJECT_CHARS = 120;

/** The same in every worktree. */
export function inCheckout({ worktrees = [], root, project }: Session, path: string): string {
  const below = [...worktrees, root, project].map((folder) => (folder ? pathBelow(folder, path) : undefined));
  return below.find(Boolean) ?? withSlashes(path);
}

/** By step: what one token costs that enters the window there. */
function costsOfEntering(steps: Step[], restarts: (step: Step) => boolean): Amount[] {
  let later = NOTHING;
  return steps
    .toReversed()
    .map((step) => {
      const [fresh, kept] = [step.freshRate, step.keptRate].map((rate) =>
        isClaimable(step) ? amountOf(1, rate) : NOTHING,
      );
      const entering = restarts(step) ? NOTHING : added([fresh, later]);
      later = restarts(step) ? NOTHING : added([kept, later]);
      return entering;
    })
    .reverse();
}

/** From a step in `compacted` on, the large context has the cost. */
export function addReads(ledger: Ledger, contexts: Contexts, steps: Step[], compacted: Set<Step>): void {
  const { session, load, harness } = contexts;
  const costs = costsOfEntering(steps, (step) => step.restarts || compacted.has(step));
  const inWindow = new Set<string>();
  for (const [index, { round, window, restarts, isOwn }] of steps.entries()) {
    if (restarts) inWindow.clear();
    const [next, cost = NOTHING] = [steps[index + 1], costs[index + 1]];
    // The provider's own count spares loading small results, and bounds the estimates of large ones.
    let growth = (next?.window ?? 0) - window;
    for (const { tool, target, refs, outcome, failed, check } of withoutScripts(round.toolCalls)) {
      if (growth < LEAST_REPEATED_TOKENS || outcome !== "ran" || failed) continue;
      const text = loadAs(load, "result", refs.result)?.content ?? "";
      const tokens = Math.min(growth, estimateTokens(text));
      if (tokens < LEAST_REPEATED_TOKENS) continue;
      growth -= tokens;
      const mark = digest(text);
      const isRepeat = inWindow.has(mark);
      inWindow.add(mark);
      const { kind } = harness.tools.describeCall(tool, loadAs(load, "call", refs.input)?.content);
      const spared = isRepeat ? tokens : kind === "read" || check ? tokens - AMPLE_TOKENS : 0;
      if (!isOwn || spared <= 0) continue;
      const name = kind === "read" ? inCheckout(session, target) : kind === "shell" ? target : `${tool} ${target}`;
      const row = ledger.row("repeated_read", kind === "read" ? name : wholeWords(name, SUBJECT_CHARS));
      row.size = Math.max(row.size ?? 0, tokens);
      if (kind === "read") row.isFile = true;
      const again = isRepeat ? ", which were in the window already" : "";
      ledger.spare(row, multiplied(cost, spared), round, `${tool} gave ${formatTokens(tokens)} tokens${again}.`);
    }
  }
}
