// What the chart can show, and in which colours.

import { formatCost, formatTokens, plural } from "@/core/util/format";
import type { Amounts } from "@/core/views/start-page/spending";

export const MEASURES = {
  cost: {
    title: "Cost",
    format: ({ cost, unpriced }) => formatCost(cost === 0 && unpriced > 0 ? null : cost, unpriced),
  },
  tokens: { title: "Tokens", format: ({ tokens }) => formatTokens(tokens) },
  requests: { title: "Requests", format: ({ requests }) => requests.toLocaleString("en-US") },
} satisfies Record<string, { title: string; format(amounts: Amounts): string }>;

export type Measure = keyof typeof MEASURES;
export const MEASURE_NAMES: Measure[] = ["cost", "tokens", "requests"];

export function inWords(amounts: Amounts): string {
  return `${MEASURES.cost.format(amounts)}, ${formatTokens(amounts.tokens)} tokens, ${plural(amounts.requests, "request")}`;
}

/** By a project's rank. The last is for all the rest. */
export const SERIES_COLOURS = [
  "light-dark(#4c6ef5, #7c97ff)",
  "light-dark(#2aa9a0, #45c4b8)",
  "light-dark(#e9a23b, #e8b45e)",
  "light-dark(#c2599b, #e08ac0)",
  "light-dark(#86a83c, #a6c65e)",
  "light-dark(#aab2c0, #5b6476)",
];
