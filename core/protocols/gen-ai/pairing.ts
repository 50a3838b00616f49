// Finds two records of one model call, where they need share neither an id nor a clock.

import { type Fact, factsOf, type Request } from "../../model/facts";
import { append, groupBy, maxBy, median } from "../../util/collections";
import { usageMarks } from "../wire/ties";

export interface Pairs {
  /** The other record of each of the first kind that has one. */
  twins: Map<Request, Request>;
  /** How far the clock of the first kind is ahead. */
  skew: number;
}

/** A smaller difference is the time that a response takes from the proxy to the end of its span. */
const MIN_SKEW_MS = 250;

const endOf = ({ endedAt, at = 0 }: Request): number => endedAt ?? at;

function skewOf(twins: Map<Request, Request>): number {
  const gap = median([...twins].map(([one, other]) => endOf(one) - endOf(other))) ?? 0;
  const areNested = [...twins].every(([one, other]) => (one.at ?? 0) <= endOf(other) && endOf(other) <= endOf(one));
  return areNested || Math.abs(gap) < MIN_SKEW_MS ? 0 : gap;
}

/** Both lists are in order of time. */
export function pairRequests(ones: Request[], others: Request[], facts: readonly Fact[]): Pairs {
  const twins = new Map<Request, Request>();
  const free = new Set(others);
  const calls = groupBy(factsOf(facts, "call"), ({ ids }) => ids?.link);

  const pairBy = (marksOf: (request: Request) => string[], fits = (_one: Request, _other: Request) => true): void => {
    const skew = skewOf(twins);
    const [left, right] = [new Map<string, Request[]>(), new Map<string, Request[]>()];
    for (const one of ones) if (!twins.has(one)) for (const mark of marksOf(one)) append(left, mark, one);
    for (const other of free) for (const mark of marksOf(other)) append(right, mark, other);
    for (const [mark, own] of left) {
      const alike = right.get(mark) ?? [];
      for (const [index, one] of own.entries()) {
        const isOpen = (other: Request): boolean => free.has(other) && fits(one, other);
        // As many on each side are paired in order, which needs no clock.
        const inOrder = alike.length === own.length ? alike[index] : undefined;
        const twin =
          inOrder && isOpen(inOrder)
            ? inOrder
            : maxBy(alike.filter(isOpen), (other) => -Math.abs(endOf(one) - skew - endOf(other)));
        if (!twin || twins.has(one)) continue;
        twins.set(one, twin);
        free.delete(twin);
      }
    }
  };

  pairBy(({ ids }) => (ids.message ? [ids.message] : []));
  pairBy(({ ids }) => calls.get(ids.link ?? "")?.map(({ call }) => call) ?? []);
  pairBy(({ usage }) => usageMarks(usage));
  // What is left failed, or has no usage on one side.
  pairBy(
    ({ error }) => [String(error === undefined)],
    (one, other) => usageMarks(one.usage).length === 0 || usageMarks(other.usage).length === 0,
  );
  return { twins, skew: skewOf(twins) };
}
