// A fact is a claim with its session, its time and its evidence. A session is assembled from its facts.

import type { Channel } from "./channels";
import type { Claim } from "./claims";
import type { Ref } from "./evidence";
import type { HookRun } from "./hook-runs";

export interface Origin {
  harness: string;
  /** Or another name, which its ties lead from to the session. */
  session: string;
  channel: Channel;
  /** Left out where the evidence has no time. */
  at?: number;
  /** Left out where only the chain of entries can tell. */
  thread?: string;
  /** The log entry that it comes from. */
  entry?: string;
  /** Its line, or its record's position, in the evidence. */
  part?: number;
  promptId?: string;
  /** Its evidence came in a bundle. */
  imported?: true;
}

/** Facts with the same `key` from the same channel say the same thing. */
export type Reading = Origin & Claim & { key: string };

/** `keptAs` is the name that it was read under, where a tie has led from that to its session. */
export type Fact = Reading & { ref: Ref; keptAs?: string };

export type FactOf<Type extends Claim["type"]> = Extract<Fact, { type: Type }>;

/** Reads a fact from its evidence again, content and all. */
export type LoadFact = (ref: Ref) => Fact | undefined;

function isFact<Type extends Claim["type"]>(fact: Fact | undefined, type: Type): fact is FactOf<Type> {
  return fact?.type === type;
}

export function factsOf<Known extends Fact, Type extends Claim["type"]>(
  facts: readonly Known[],
  type: Type,
): (Known & FactOf<Type>)[] {
  return facts.filter((fact): fact is Known & FactOf<Type> => fact.type === type);
}

export function loadAs<Type extends Claim["type"]>(
  load: LoadFact,
  type: Type,
  ref: Ref | undefined,
): FactOf<Type> | undefined {
  const fact = ref && load(ref);
  return isFact(fact, type) ? fact : undefined;
}

/** Gives each claim its origin, and a key made from `name` and its position. */
export function readings(origin: Omit<Origin, "imported">, name: string, claims: Claim[]): Reading[] {
  const { harness, session, channel, at, thread, entry, part, promptId } = origin;
  // Spreading objects of so many shapes is several times slower.
  return claims.map((claim, index) =>
    Object.assign({ key: `${name}#${index}`, harness, session, channel, at, thread, entry, part, promptId }, claim),
  );
}

export function projectIn(facts: readonly FactOf<"session">[]): string | undefined {
  return facts.find(({ project }) => project)?.project ?? facts.find(({ startedIn }) => startedIn)?.startedIn;
}

export type Entry = FactOf<"entry">;

export type Request = FactOf<"request">;

export const timeOf = ({ at = 0 }: Fact): number => at;

export interface HookOutput {
  stdout: string;
  stderr: string;
}

export function hookOutput({ ref }: HookRun, load: LoadFact): HookOutput {
  return loadAs(load, "hook", ref)?.content ?? { stdout: "", stderr: "" };
}
