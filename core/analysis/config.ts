// The user's config.json: {"exclude": ["~/work/secret"], "alerts": {"same-call": {"times": 4}}}.

import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import * as z from "zod/mini";
import type { Detector } from "../model/interfaces/detector";
import type { UserPrices } from "../model/price-book";
import { lineFinder, type Problem, readDamagedJson, repeatedKeys } from "../util/json-file";
import type { Limits } from "./alerts";

export interface ConfigProblem extends Problem {
  /** It leaves in doubt what is excluded. */
  stopsRecording: boolean;
  isOfPrices?: true;
}

export interface Config {
  exclude: string[];
  /** None where `alerts` has a mistake. */
  limits: Limits;
  /** None where `prices` has a mistake. */
  prices: UserPrices;
  problems: ConfigProblem[];
}

type Kinds = readonly Pick<Detector, "kind" | "thresholds">[];

const WHOLE_PATH = /^(~([\\/]|$)|[\\/]|\w:[\\/])/;
/** A key like "exclude", or a text that starts as a whole path does. */
const LIKE_THE_LIST = /(clud|xcl|exl|exc)[\w-]*["']?\s*:|["'](~|[\\/]+[^\\/\s"']|\w:[\\/])/i;
const BACKSLASHES = "In a Windows path, write each \\ as \\\\ or as /.";

const quoted = ({ input }: { input?: unknown }): string => `${JSON.stringify(input)} in "exclude"`;

const folder = z.string({ error: (issue) => `${quoted(issue)} must be a folder in quotes.` }).check(
  // "C:\temp" is valid JSON, with a tab in it.
  z.regex(/^\P{Cc}*$/u, { error: (issue) => `${quoted(issue)} has a control character. ${BACKSLASHES}` }),
  z.regex(WHOLE_PATH, { error: (issue) => `${quoted(issue)} must be a whole path, or start with ~.` }),
  z.regex(/^[^*]*$/, { error: (issue) => `${quoted(issue)} has a *. Name the folder: all below it is excluded too.` }),
);

function settings<Shape extends z.core.$ZodShape>(
  name: string,
  shape: Shape,
  unknown: (key: string | undefined) => string,
): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? unknown(issue.keys[0]) : `${name} must be a JSON object.`),
  });
}

function alertsSchema(kinds: Kinds): z.ZodMiniType {
  const ofKinds = kinds.map(({ kind, thresholds }) => {
    const names = Object.keys(thresholds);
    const counts = names.map((name) => {
      const error = `"${name}" of "${kind}" must be a whole number of 2 or more.`;
      return [name, z.optional(z.int(error).check(z.gte(2, error)))];
    });
    const unknown = (key?: string): string =>
      `"${kind}" has no threshold "${key}". It has: ${names.join(", ") || "none"}.`;
    return [kind, z.optional(settings(`"${kind}"`, Object.fromEntries(counts), unknown))];
  });
  const all = kinds.map(({ kind }) => kind).join(", ");
  return settings('"alerts"', Object.fromEntries(ofKinds), (key) => `"${key}" is no kind of alert. These are: ${all}.`);
}

function pricesSchema(): z.ZodMiniType {
  const rate = (name: string): z.ZodMiniNumber => {
    const error = `"${name}" of a price must be a number of US dollars for a million tokens.`;
    return z.number(error).check(z.gte(0, error));
  };
  const cache = ["cacheRead", "cacheWrite", "longCacheWrite"].map((name) => [name, z.optional(rate(name))]);
  const shape = { input: rate("input"), output: rate("output"), ...Object.fromEntries(cache) };
  const unknown = (key?: string): string => `A price has no "${key}". It has: ${Object.keys(shape).join(", ")}.`;
  return z.record(z.string(), settings("A price", shape, unknown), '"prices" must be a JSON object, by model.');
}

function configSchema(kinds: Kinds): z.ZodMiniType {
  const shape = {
    exclude: z.optional(z.array(folder, '"exclude" must be a list of folders, in [ and ].')),
    alerts: z.optional(alertsSchema(kinds)),
    prices: z.optional(pricesSchema()),
  };
  return settings(
    "It",
    shape,
    (key) =>
      `"${key}" is no setting. Thresholds go under "alerts", prices under "prices", and folders under "exclude".`,
  );
}

interface Mistake {
  offset: number;
  message: string;
}

function schemaMistakes(root: Node, kinds: Kinds): Mistake[] {
  const schema = configSchema(kinds);
  const check = (value: unknown): Mistake[] =>
    (schema.safeParse(value).error?.issues ?? []).map((issue) => {
      const path = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
      const node = findNodeAtLocation(
        root,
        path.map((step) => (typeof step === "number" ? step : String(step))),
      );
      return { offset: (node ?? root).offset, message: issue.message };
    });
  const value = getNodeValue(root);
  // One by one, as the schema reports all unknown keys together.
  return root.type === "object" ? Object.keys(value).flatMap((key) => check({ [key]: value[key] })) : check(value);
}

const isIn = ({ offset, length }: Node, at: number): boolean => at >= offset && at < offset + length;
const keyOf = (setting: Node | undefined): unknown => setting?.children?.[0]?.value;
const isHarmless = (setting: Node | undefined): boolean => keyOf(setting) === "alerts" || keyOf(setting) === "prices";

/**
 * Undefined where the text holds no value at all. `kinds` are the detectors, which are slow to load: a caller that
 * wants only the exclusions gives none, and goes by the problems that stop recording.
 */
export function parseConfig(source: string, kinds: Kinds): Config | undefined {
  const lineOf = lineFinder(source);
  const offset = source.replaceAll("\0", "\ufffd").indexOf("\ufffd");
  if (offset >= 0) {
    const message = "It is not UTF-8 text. Save it as UTF-8; in PowerShell, write it with Set-Content -Encoding utf8.";
    return {
      exclude: [],
      limits: {},
      prices: {},
      problems: [{ line: lineOf({ offset }), message, stopsRecording: true }],
    };
  }
  const { root, errors } = readDamagedJson(source);
  if (!root && errors.length === 0) return undefined;
  const all = root?.type === "object" ? (root.children ?? []) : [];
  const settingAt = (at: number): Node | undefined => all.find((setting) => isIn(setting, at));
  const hasList = all.some((setting) => keyOf(setting) === "exclude");

  // A mistake is harmless only inside one setting that cannot have been meant as the list.
  const mayBeTheList = (setting: Node | undefined): boolean => {
    if (!setting) return true;
    const text = source.slice(setting.offset, setting.offset + setting.length);
    const isOtherList = !hasList && !isHarmless(setting) && text.includes("[");
    return keyOf(setting) === "exclude" || isOtherList || LIKE_THE_LIST.test(text);
  };
  const broken = errors.map(({ offset, message }) => ({
    offset,
    message: /escape|unicode/.test(message) ? `${message} ${BACKSLASHES}` : message,
    stopsRecording: !isHarmless(settingAt(offset)) || mayBeTheList(settingAt(offset)),
  }));
  const repeated = root ? repeatedKeys(root) : [];
  const invalid = root ? schemaMistakes(root, kinds) : [];
  const judged = [
    ...invalid,
    ...repeated.map(({ offset, value }) => ({ offset, message: `"${value}" is given twice.` })),
  ];
  // What follows from a syntax error would only mislead, so that comes first.
  const mistakes = [
    ...broken,
    ...judged.map((mistake) => ({ ...mistake, stopsRecording: mayBeTheList(settingAt(mistake.offset)) })),
  ];
  const problems = mistakes.map(({ offset, ...rest }) => ({
    line: lineOf({ offset }),
    ...rest,
    ...(keyOf(settingAt(offset)) === "prices" && { isOfPrices: true as const }),
  }));
  if (!root || problems.some(({ stopsRecording }) => stopsRecording))
    return { exclude: [], limits: {}, prices: {}, problems };
  const { exclude = [], alerts = {}, prices = {} } = getNodeValue(root);
  const isSound = (key: string): boolean =>
    [...broken, ...invalid].every(({ offset }) => keyOf(settingAt(offset)) !== key);
  return { exclude, limits: isSound("alerts") ? alerts : {}, prices: isSound("prices") ? prices : {}, problems };
}
