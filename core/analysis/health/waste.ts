// The waste that a scan found, totalled and ranked against what the period cost.

import type { Finding, Scan } from "../../model/health";
import type { History } from "../../model/interfaces/check";
import { spentIn } from "../../model/interfaces/waste-check";
import { sum } from "../../util/collections";
import { formatCost, formatDuration, formatTokens } from "../../util/format";

const MAX_WARNINGS = 2;

/** In US dollars, in tokens of models with no known price, and in time. */
interface Sums {
  cost: number;
  tokens: number;
  waitedMs: number;
}

export interface WasteRow extends Sums {
  /** The id of the finding, which has the arithmetic and the fix. */
  finding: string;
  label: string;
  sessions: number;
}

export interface Waste extends Sums {
  spent: NonNullable<Scan["spent"]>;
  /** The costliest first. */
  rows: WasteRow[];
}

export function spentOf(history: History): Scan["spent"] {
  const { cost, unpriced } = spentIn(history);
  const isLowerBound = history.sessions.some(({ waste }) => waste.isLowerBound);
  const isEstimated = history.sessions.some(({ waste }) => waste.isEstimated);
  return { cost, tokens: unpriced, isLowerBound, ...(isEstimated && { isEstimated }) };
}

/** Gives a finding from files what history says that it costs, so that no fault is told twice, and few are warnings. */
export function settleWaste(findings: Finding[], pricing: ReadonlyMap<string, string>): Finding[] {
  const merged = new Set<Finding>();
  const all = findings.map((finding) => {
    const pricedBy = pricing.get(finding.check);
    const priced = pricedBy && findings.find(({ check, path }) => check === pricedBy && path === finding.path);
    if (!priced || (priced.progress && ["fixed", "changed"].includes(priced.progress.state))) return finding;
    merged.add(priced);
    const { id, check, about, severity } = finding;
    return {
      ...priced,
      id,
      check,
      about,
      severity,
      evidence: `${priced.evidence} ${finding.message} ${finding.evidence}`,
    };
  });
  const kept = all.filter((finding) => !merged.has(finding));
  const warnings = kept.filter(({ waste, severity }) => waste && severity === "warning");
  const lesser = new Set(warnings.sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0)).slice(MAX_WARNINGS));
  return kept.map((finding) => (lesser.has(finding) ? { ...finding, severity: "info" } : finding));
}

/** Undefined where there is none. What is ignored or fixed does not count. */
export function wasteIn({ findings, spent }: Scan): Waste | undefined {
  const rows = findings
    .flatMap(({ id, waste, cost = 0, waitedMs = 0, sessions = 0 }): WasteRow[] =>
      waste ? [{ finding: id, label: waste.label, cost, tokens: waste.tokens ?? 0, waitedMs, sessions }] : [],
    )
    .filter(({ cost, tokens, waitedMs }) => cost + tokens + waitedMs > 0)
    .sort((a, b) => b.cost - a.cost || b.tokens - a.tokens || b.waitedMs - a.waitedMs);
  if (!spent || rows.length === 0) return undefined;
  const total = (field: keyof Sums): number => sum(rows, (row) => row[field]);
  return { cost: total("cost"), tokens: total("tokens"), waitedMs: total("waitedMs"), spent, rows };
}

function percent(share: number): string {
  return share < 0.005 ? "< 1%" : `${Math.round(share * 100)}%`;
}

/** Of what was spent in the same measure. Time has none. */
export function shareOf({ cost, tokens }: Sums, { spent }: Waste): number | undefined {
  return cost > 0 ? cost / spent.cost : tokens > 0 ? tokens / spent.tokens : undefined;
}

/** A row's cells after its label: the saving, and its share of the spend. */
export function cellsOf(row: WasteRow, waste: Waste): [saving: string, share: string] {
  const { cost, tokens, waitedMs } = row;
  const sums = [
    cost && formatCost(cost, 0, waste.spent.isEstimated),
    tokens && `${formatTokens(tokens)} tokens`,
    waitedMs && formatDuration(waitedMs),
  ];
  const share = shareOf(row, waste);
  return [sums.filter(Boolean).join(" + "), share === undefined ? "" : percent(share)];
}

export function wasteSentence({ cost, tokens, waitedMs, spent }: Waste): string {
  const least = spent.isLowerBound ? "at least" : "the";
  const sums = [
    cost > 0 &&
      `${formatCost(cost)} of ${least} ${formatCost(spent.cost)} spent at ${spent.isEstimated ? "estimated" : "list"} prices (${percent(cost / spent.cost)})`,
    tokens > 0 && `${formatTokens(tokens)} of the ${formatTokens(spent.tokens)} tokens with no known price`,
    waitedMs > 0 && `${formatDuration(waitedMs)} of waiting`,
  ];
  return `The changes suggested for these would have saved about ${sums.filter(Boolean).join(", and ")}.`;
}
