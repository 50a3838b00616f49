// Use and cost by day and project.

import { allTokens, type Billed } from "../../model/usage";
import { groupBy, sum } from "../../util/collections";
import { addDays, daysBetween } from "../../util/days";

/** Every time zone's midnight falls between two of these. */
export const SLOT_MS = 15 * 60_000;

const [USUAL_DAYS, FEWEST_DAYS, MOST_BARS] = [30, 14, 92];
const NAMED_PROJECTS = 5;

/** `unpriced` counts the requests that `cost` leaves out, and `undercounted` those whose output count is a placeholder. */
export type Amounts = Record<"requests" | "tokens" | "cost" | "unpriced" | "undercounted" | "estimated", number>;

/** Both days count. */
export interface Days {
  first: string;
  last: string;
}

export interface Bar extends Days {
  /** One for each of the chart's series. */
  parts: Amounts[];
  /** The date filter leaves it out. It is drawn for the sake of the days beside it. */
  isOutside: boolean;
}

export interface Series {
  /** One, or all those that are too small to have a colour. Null stands for sessions that name none. */
  projects: (string | null)[];
  total: Amounts;
}

/** Its days are those that the totals are of. */
export interface Spending extends Days {
  series: Series[];
  bars: Bar[];
}

export function totalOf(all: Amounts[]): Amounts {
  const of = (name: keyof Amounts): number => sum(all, (amounts) => amounts[name]);
  return {
    requests: of("requests"),
    tokens: of("tokens"),
    cost: of("cost"),
    unpriced: of("unpriced"),
    undercounted: of("undercounted"),
    estimated: of("estimated"),
  };
}

/** A request counts when it was made, so a session that was taken up again is spread over its days. */
export function bySlot(rounds: (Billed & { startedAt: number })[]): Map<number, Amounts> {
  const slots = groupBy(rounds, ({ startedAt }) => Math.floor(startedAt / SLOT_MS));
  const amountsOf = ({ usage, cost, undercounted = false, estimated = false }: (typeof rounds)[number]): Amounts => {
    const tokens = allTokens(usage);
    return {
      requests: 1,
      tokens,
      cost: cost ?? 0,
      unpriced: Number(cost === null && tokens > 0),
      undercounted: Number(undercounted),
      estimated: Number(estimated),
    };
  };
  return new Map([...slots].map(([slot, own]) => [slot, totalOf(own.map(amountsOf))]));
}

const later = (one: string, other: string): string => (one > other ? one : other);
const earlier = (one: string, other: string): string => (one < other ? one : other);

/** The last month in which there was work, unless the date filter asks for days beyond it. */
export function daysToChart(worked: Days, chosen: Partial<Days>): Days {
  const fitted = (first: string, last: string): Days => ({
    first: earlier(later(first, worked.first), addDays(last, 1 - FEWEST_DAYS)),
    last,
  });
  const end = worked.last;
  const usual = fitted(addDays(end, 1 - USUAL_DAYS), end);
  if (!chosen.first && !chosen.last) return usual;
  const { first = worked.first, last = end } = chosen;
  return first >= usual.first ? usual : fitted(first, earlier(last, end));
}

export type Spent = Amounts & { day: string; project: string | null };

/** A bar is a day, or whole weeks where the days are too many. */
export function spendingOf(spent: Spent[], charted: Days, chosen: Partial<Days>): Spending {
  const first = later(charted.first, chosen.first ?? charted.first);
  const last = earlier(charted.last, chosen.last ?? charted.last);
  const isChosen = ({ day }: Spent): boolean => day >= first && day <= last;
  const shown = spent.filter(({ day }) => day >= charted.first && day <= charted.last);
  // By all the days that are drawn, so that a project keeps its colour when one of them is chosen.
  const ranked = [...groupBy(shown, ({ project }) => project)]
    .map(([project, own]) => ({ project, own, ...totalOf(own) }))
    .sort((a, b) => b.cost - a.cost || b.tokens - a.tokens || b.requests - a.requests);
  const groups = [...groupBy(ranked, (one) => Math.min(ranked.indexOf(one), NAMED_PROJECTS)).values()].map((group) => ({
    projects: group.map(({ project }) => project),
    own: group.flatMap(({ own }) => own),
  }));

  const length = daysBetween(charted.first, charted.last) + 1;
  const width = length <= MOST_BARS ? 1 : 7 * Math.ceil(length / MOST_BARS / 7);
  const byBar = groups.map(({ own }) => groupBy(own, ({ day }) => Math.floor(daysBetween(day, charted.last) / width)));
  const bars = Array.from({ length: Math.ceil(length / width) }, (_, back): Bar => {
    const end = addDays(charted.last, -back * width);
    const start = later(addDays(end, 1 - width), charted.first);
    const parts = byBar.map((own) => totalOf(own.get(back) ?? []));
    return { first: start, last: end, parts, isOutside: end < first || start > last };
  });
  const series = groups.map(({ projects, own }) => ({ projects, total: totalOf(own.filter(isChosen)) }));
  return { first, last, series, bars: bars.reverse() };
}
