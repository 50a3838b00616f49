// A request as the rows of a log that its messages are made of. It takes no text to work out.

import { type Entry, type FactOf, type LoadFact, loadAs } from "../../model/facts";
import { type JsonObject, object } from "../../util/json";

export type Row = Entry | FactOf<"blob">;

export interface Outline {
  /** The system prompt and tools. */
  shape?: Row;
  length: number;
  /** In order, the messages that have such a row. */
  where(test: (row: Row) => boolean): number[];
  rowsOf(message: number): Row[];
  hasSystemMessages(): boolean;
}

/** A blob is a whole message, and entries are the parts of one. */
export function messageOf(rows: Row[], load: LoadFact): JsonObject {
  const [first] = rows;
  if (first?.type === "blob") return object(loadAs(load, "blob", first.ref)?.content);
  return { role: first?.role, content: rows.flatMap(({ ref }) => loadAs(load, "entry", ref)?.content ?? []) };
}

/** Neighbouring entries of one role are one message. */
export function byMessage(entries: Entry[]): Entry[][] {
  const runs: Entry[][] = [];
  for (const entry of entries.filter(({ role }) => role)) {
    const run = runs.at(-1);
    if (run && run[0]?.role === entry.role) run.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

export function placesWhere<Item>(items: Item[], test: (item: Item) => boolean): number[] {
  const places: number[] = [];
  for (const [place, item] of items.entries()) if (test(item)) places.push(place);
  return places;
}

export function outlineOfEntries(entries: Entry[]): Outline {
  const messages = byMessage(entries);
  const hasSystem = entries.some(({ role }) => role === "system");
  return {
    length: messages.length,
    where: (test) => placesWhere(messages, (rows) => rows.some(test)),
    rowsOf: (message) => messages[message] ?? [],
    hasSystemMessages: () => hasSystem,
  };
}
