// What each round cost: at the user's price if there is one, else as the client says, else as Reins works it out.

import type { Spent } from "../../model/claims";
import { factsOf } from "../../model/facts";
import {
  familyPricing,
  isListed,
  learnPricing,
  type PriceBook,
  type Report,
  userPricing,
} from "../../model/price-book";
import type { Pricing } from "../../model/pricing";
import { type Extras, plainModel, premiumOf, priceOfTotal, SEARCH_PRICE } from "../../model/pricing";
import type { Round } from "../../model/rounds";
import { allTokens, isOutputOnly, totalUsage } from "../../model/usage";
import { extended, groupBy, maxBy, sum } from "../../util/collections";
import { remembered } from "../../util/memo";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import { billed, hasFailed, outgrewCount, type Request, said } from "./requests";

/** For each model that the library lacks, what the session's own reports show of its price. */
export type Learned = Map<string, Pricing | undefined>;

interface Bill {
  round: Round;
  request: Request;
  model: string;
  extras: Extras;
  /** By the client, for this request alone. */
  reported?: number;
}

type PricingOf = (model: string) => Pricing | undefined;

/** Telemetry's own counts leave out most of what is billed beside the tokens. */
const isItemised = ({ facts }: Request): boolean => facts.some(({ usage, channel }) => usage && channel !== "otel");

/** For a response that broke off, or an attempt that did, the client adds a guess of its own to the cost. */
function isWhole(request: Request): boolean {
  const mayHaveStreamed = (attempt: Request): boolean => (said(attempt, "status") ?? 200) < 400;
  return !hasFailed(request) && !outgrewCount(request) && !request.attempts.some(mayHaveStreamed);
}

/** The early rows of a response may lack what it did later. */
function extrasOf(request: Request): Extras {
  const facts = request.facts.filter(({ extras, channel }) => extras && (channel !== "otel" || !isItemised(request)));
  return maxBy(facts, ({ extras }) => JSON.stringify(extras).length + (extras?.searches ?? 0))?.extras ?? {};
}

function withFactor(pricing: Pricing | undefined, factor: number): Pricing | undefined {
  return factor === 1 ? pricing : { ...pricing, factor: factor * (pricing?.factor ?? 1) };
}

function costOf(request: Request, model: string, pricingOf: PricingOf): number | null {
  const { usage, longCacheWrite } = billed(request);
  if (!usage || allTokens(usage) === 0) return 0;
  if (said(request, "lacksInput") && isOutputOnly(usage)) return null;
  const extras = extrasOf(request);
  const prices = [{ model, usage, longCacheWrite }, ...(extras.inner ?? [])].map((call, index) => {
    const own = call.model ?? model;
    // An advisor runs at the standard speed.
    const premium = premiumOf(own, index > 0 && call.model ? { regional: extras.regional } : extras);
    const billable = extended(call, { model: own, pricing: withFactor(pricingOf(own), premium), at: request.at });
    return priceOfTotal(billable, said(request, "totalOf") ?? 1);
  });
  // An advisor with no price does not take away that of the rest.
  return prices[0] === null ? null : sum(prices, Number) + (extras.searches ?? 0) * SEARCH_PRICE;
}

function reportsOf(bills: Bill[], total: Spent | undefined): Report[] {
  const own = bills.flatMap(({ round: { usage, longCacheWrite, startedAt: at }, extras, reported }) =>
    usage && reported && Object.keys(extras).length === 0
      ? { usage, longCacheWrite, at, cost: reported, requests: 1 }
      : [],
  );
  const [first] = bills;
  if (own.length > 0 || !total || !first || bills.some(({ model, extras }) => premiumOf(model, extras) > 1)) return own;
  const { usage, searches = 0, longCacheWrite = sum(bills, ({ round }) => round.longCacheWrite ?? 0) } = total;
  const cost = total.cost - searches * SEARCH_PRICE;
  return [{ usage, longCacheWrite, at: first.round.startedAt, cost, requests: bills.length }];
}

/** A total that counts the tokens of these rounds and no others is shared out among them. */
function shareOut(bills: Bill[], total: Spent | undefined, costs: Map<Bill, number | null>): void {
  if (!total || bills.some(({ reported, extras }) => reported !== undefined || extras.inner)) return;
  if (JSON.stringify(totalUsage(bills.map(({ round }) => round.usage))) !== JSON.stringify(totalUsage([total.usage])))
    return;
  const computed = sum(bills, (bill) => costs.get(bill) ?? 0);
  if (computed > 0) for (const bill of bills) bill.reported = ((costs.get(bill) ?? 0) / computed) * total.cost;
}

/** `earlier` is what the rounds before a checkpoint taught, which holds until the whole session is assembled again. */
export function placeCosts(
  facts: Placed[],
  drafts: Draft[],
  { user = {}, learned: elsewhere }: PriceBook,
  earlier: Learned = new Map(),
): Learned {
  const bills = drafts.flatMap(({ round, request }): Bill | [] =>
    request
      ? { round, request, model: round.model ?? "", extras: extrasOf(request), reported: said(request, "cost") }
      : [],
  );
  const billsOf = groupBy(bills, ({ model }) => plainModel(model));
  const told = factsOf(facts, "session").flatMap(({ spent }) => spent ?? []);
  const totals = groupBy(told, ({ model }) => plainModel(model));
  // The client's totals run on when a session is taken up again.
  const totalOf = (model: string): Spent | undefined => maxBy(totals.get(model) ?? [], ({ usage }) => allTokens(usage));

  const learned: Learned = new Map(earlier);
  const known = new Map<string, [Pricing | undefined]>();
  const find: PricingOf = (model) => {
    const given = userPricing(user, model);
    if (given || !model || isListed(model)) return given;
    const name = plainModel(model);
    const own = earlier.get(name) ?? learnPricing(name, reportsOf(billsOf.get(name) ?? [], totalOf(name)));
    learned.set(name, own);
    return own ?? elsewhere?.(name) ?? familyPricing(name);
  };
  const pricingOf: PricingOf = (model) => remembered(known, model, (): [Pricing | undefined] => [find(model)])[0];

  const costs = new Map(bills.map((bill) => [bill, costOf(bill.request, bill.model, pricingOf)]));
  for (const [model, own] of billsOf) shareOut(own, totalOf(model), costs);
  for (const bill of bills) {
    const { round, request, model, extras } = bill;
    const computed = costs.get(bill) ?? null;
    const reported = userPricing(user, model) ? undefined : bill.reported;
    const failed = request.attempts.map((attempt) => costOf(attempt, said(attempt, "model") ?? model, pricingOf));
    const parts = [reported ?? computed, ...failed];
    // The client's figure for a request may hold the attempts that broke off, which then count once.
    const surplus = reported === undefined || computed === null ? 0 : Math.max(0, reported - computed);
    round.cost = parts.includes(null) ? null : sum(parts, Number) - Math.min(surplus, sum(failed, Number));
    if (!round.usage) continue;
    const pricing = withFactor(pricingOf(model), premiumOf(model, extras));
    if (pricing && computed !== null) round.pricing = pricing;
    const isRough = (own: string = model): boolean => pricingOf(own)?.estimated ?? !(pricingOf(own) || isListed(own));
    if (reported !== undefined) round.reportedCost = reported;
    else if (computed && (pricing?.estimated || extras.inner?.some((call) => isRough(call.model))))
      round.estimated = true;
    const isComparable = reported !== undefined && isItemised(request) && !totalOf(plainModel(model))?.isFuller;
    if (isComparable && isWhole(request) && computed !== null && isListed(model)) round.computedCost = computed;
  }
  return learned;
}
