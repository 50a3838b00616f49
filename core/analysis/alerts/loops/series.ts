// Counts how often one thing comes back. It only looks backwards, so what it has raised stays raised as a session grows.

import { splitWhere } from "../../../util/collections";
import type { Position } from "./segments";

/** A loop as far as it has got. */
export interface Series<Item extends Position> {
  members: Item[];
  /** The member at which there were enough. */
  raisedAt: Item;
}

export interface Patience<Item> {
  /** This many with nothing learned between them are a loop. */
  inARow: number;
  /** So are this many, whatever else the agent found out meanwhile. */
  inAll?: number;
  /** After more rounds than this, it is another occasion. */
  gap?: number;
  /** Where something other than news shows progress. It gets two neighbouring members. */
  progressed?(previous: Item, next: Item): boolean;
}

const STANDARD_GAP = 15;

export function learnedBetween(previous: Position, next: Position & { isNews?: boolean }): boolean {
  return next.news - Number(next.isNews ?? false) > previous.news;
}

export function movedBetween(previous: Position, next: Position): boolean {
  return next.moves > previous.moves;
}

function raise<Item extends Position>(items: Item[], patience: Patience<Item>): Series<Item>[] {
  const { inARow, inAll = Number.POSITIVE_INFINITY, progressed = learnedBetween } = patience;
  let [start, streak, total] = [0, 0, 0];
  for (const [position, item] of items.entries()) {
    const previous = items[position - 1];
    // Calls made together are one try: the model had seen none of their results.
    if (previous?.index === item.index) continue;
    if (previous && progressed(previous, item)) [start, streak] = [position, 0];
    if (++streak >= inARow) return [{ members: items.slice(start), raisedAt: item }];
    if (++total >= inAll) return [{ members: items, raisedAt: item }];
  }
  return [];
}

/** The loops among things that are alike, given in order. */
export function seriesIn<Item extends Position>(alike: Item[], patience: Patience<Item>): Series<Item>[] {
  const { gap = STANDARD_GAP } = patience;
  return splitWhere(alike, (previous, next) => next.index - previous.index > gap).flatMap((items) =>
    raise(items, patience),
  );
}
