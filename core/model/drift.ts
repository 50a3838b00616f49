// Signs that a client no longer does what Reins expects of it, and what may then be wrong in a replay.

import { plural } from "../util/format";

export type DriftKind = "message" | "hash" | "decision" | "cost" | "text" | "row";

/** One way in which a client's records differ from what Reins expects. */
export interface DriftSign {
  kind: DriftKind;
  /** The kind of row or reminder, or the model. */
  name?: string;
  count: number;
  /** Of the client at the time. */
  version?: string;
  /** Where it first shows. */
  round?: string;
}

export interface Drift {
  client: string;
  /** The last that worked on the session. */
  version?: string;
  /** The last version that Reins was tested with, where this one is newer. */
  newerThan?: string;
  signs: DriftSign[];
}

type Counted = Pick<DriftSign, "kind" | "name" | "count">;

/** The label of a piece that the client wrapped as its own, in words that Reins does not know. */
export const UNKNOWN_REMINDER = "unknown reminder";

/** The gravest first. */
const WORDING: Record<DriftKind, { found(count: number, name?: string): string; effect: string }> = {
  message: {
    found: (count, name) => `${plural(count, "message")} in rows of the unknown kind ${name}`,
    effect: "Prompts, rounds or calls may be missing.",
  },
  hash: {
    found: (count) => `${plural(count, "request")} that did not match the client's hashes`,
    effect: "What the model saw may be rebuilt wrongly.",
  },
  decision: {
    found: (count) => `${plural(count, "decision")} that the recorded settings contradict`,
    effect: "The rules named for other calls may be wrong too.",
  },
  cost: {
    found: (count, name) => `${plural(count, "request")} to ${name} that the client priced differently`,
    effect: "Costs may be wrong where the client reports none.",
  },
  text: {
    found: (count, name) => `${plural(count, "reminder")}${name ? ` of the kind ${name}` : ""} in unknown words`,
    effect: "Some text may lack its source.",
  },
  row: {
    found: (count, name) => `${plural(count, "row")} of the unknown kind ${name}`,
    effect: "What they record is missing from the replay.",
  },
};

export function byGravity(a: Counted, b: Counted): number {
  const kinds = Object.keys(WORDING);
  return kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || b.count - a.count;
}

export function signFound({ kind, name, count }: Counted): string {
  return WORDING[kind].found(count, name);
}

export function signEffect({ kind }: Counted): string {
  return WORDING[kind].effect;
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** The demo's client, for one, has a name where others have a number. */
export function isLater(version: string | undefined, than: string): boolean {
  return version !== undefined && /^\d/.test(version) && compareVersions(version, than) > 0;
}

export function driftHeadline({ client, version, newerThan, signs }: Drift): string {
  const named = version ? `${client} ${version}` : client;
  if (!newerThan) return `Reins does not understand all that ${named} recorded here.`;
  const newer = `${named} is newer than ${newerThan}, the last that Reins was tested with.`;
  return signs.length > 0
    ? newer
    : `${newer} Nothing here looks unfamiliar, but a source, a decider or a cost could be off.`;
}
