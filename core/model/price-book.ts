// Where a model's price comes from: the user, the price library, the client's reports, or the model's family.

import { findProvider } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { remembered } from "../util/memo";
import type { Pricing, Rates } from "./pricing";
import { type Billable, plainModel, priceOf, priceOfTotal } from "./pricing";

/** By model, as in config.json. */
export type UserPrices = Record<string, Pick<Rates, "input" | "output"> & Partial<Rates>>;

/** What is known of prices beyond one session's evidence. */
export interface PriceBook {
  user?: UserPrices;
  /** What other sessions have shown of a model that the library lacks. */
  learned?(model: string): Pricing | undefined;
}

/** What the client says that some requests to one model cost, at the standard price. */
export interface Report extends Omit<Billable, "model" | "pricing"> {
  cost: number;
  requests: number;
}

/** The cache's prices where only that of input is given, and the proportions of a model with no family. */
const USUAL: Rates = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25, longCacheWrite: 2 };
const ONE_TOKEN = { input: 1, output: 0, cacheRead: 0, cacheWrite: 0 };
const REPORTS_TRIED = 15;
const TOLERANCE = 1e-4;

/** Without a platform's prefix, and the date or revision at its end. */
function bareName(model: string): string {
  return plainModel(model)
    .toLowerCase()
    .replace(/^.*(\/|anthropic\.)/, "")
    .replace(/(-\d{8}|-\d{4}-\d\d-\d\d|-latest)?(-v\d+:\d+)?$/, "");
}

export function userPricing(user: UserPrices, model: string): Pricing | undefined {
  const names = Object.keys(user);
  const name =
    names.find((own) => own === model) ?? names.find((own) => plainModel(own).toLowerCase() === bareName(model));
  const given = name === undefined ? undefined : user[name];
  if (!given) return undefined;
  const usual = (kind: keyof Rates): number => given[kind] ?? given.input * USUAL[kind];
  const cache = { cacheRead: usual("cacheRead"), cacheWrite: usual("cacheWrite") };
  return { rates: { ...given, ...cache, longCacheWrite: usual("longCacheWrite") } };
}

export function isListed(model: string): boolean {
  return priceOf({ model, usage: ONE_TOKEN, at: 0 }) !== null;
}

/** `claude-opus-4-1` is version 4.001 of `claude opus`. */
function lineOf(model: string): { family: string; version: number } {
  const parts = bareName(model).split(/[-.]/);
  const isNumber = (part: string): boolean => /^\d{1,2}$/.test(part);
  const [major = Number.NaN, minor = 0] = parts.filter(isNumber).map(Number);
  return { family: parts.filter((part) => !isNumber(part)).join(" "), version: major + minor / 1000 };
}

const families = new LRUCache<string, string[]>({ max: 200 });

/** The listed models that differ from it only in version: the earlier ones, the latest first, and then the later. */
function relativesOf(model: string): string[] {
  return remembered(families, model, () => {
    const own = lineOf(model);
    const distance = (version: number): number => (version <= own.version ? own.version - version : 100 + version);
    const platform = model.match(/^.*anthropic\./)?.[0] ?? "";
    return (findProvider({ modelId: bareName(model) })?.models ?? [])
      .map(({ id }) => ({ id, ...lineOf(id) }))
      .filter(({ family, version }) => family === own.family && !Number.isNaN(version + own.version))
      .sort((a, b) => distance(a.version) - distance(b.version))
      .flatMap(({ id }) => [platform + id, id].find(isListed) ?? []);
  });
}

export function familyPricing(model: string): Pricing | undefined {
  const [like] = relativesOf(model);
  return like ? { like, estimated: true } : undefined;
}

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= b * TOLERANCE;

/**
 * The prices of a relative that give the client's figures, as they are or at a multiple that several reports bear out.
 * Where none do, the nearest relative's are scaled to fit, as an estimate.
 */
export function learnPricing(model: string, reports: Report[]): Pricing | undefined {
  const tried = reports.filter(({ cost }) => cost > 0).slice(0, REPORTS_TRIED);
  const relatives = relativesOf(model).map((like): Pricing => ({ like }));
  const fits = (relatives.length > 0 ? relatives : [{ rates: USUAL }]).flatMap((pricing) => {
    const ratios = tried
      .map((report) => report.cost / (priceOfTotal({ ...report, pricing }, report.requests) ?? 0))
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
    // The lower middle, as a report may include a surcharge that it does not name.
    const factor = ratios[(ratios.length - 1) >> 1];
    if (factor === undefined) return [];
    const agreeing = ratios.filter((ratio) => isNear(ratio, factor)).length;
    return { pricing, factor: Number(factor.toPrecision(9)), agreeing, holds: agreeing > ratios.length * 0.75 };
  });
  const same = fits.find(({ factor, holds }) => holds && isNear(factor, 1));
  if (same) return same.pricing;
  const multiple = fits.find(({ agreeing, holds }) => holds && agreeing > 1);
  if (multiple) return { ...multiple.pricing, factor: multiple.factor };
  return fits[0] && { ...fits[0].pricing, factor: fits[0].factor, estimated: true };
}
