// The few facts from before a checkpoint that still bear on the rounds after it.

import { harnessOf } from "../../harnesses";
import { type Fact, type FactOf, factsOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { groupBy } from "../../util/collections";
import type { Workings } from "../assemble/earlier";
import { namesGiven } from "./names";
import { traitsOf } from "./traits";

/** Of these, the most trusted channel that has any is the only one that counts. So one of each kind is kept. */
const COMPARED: Fact["type"][] = ["hook", "mark", "result", "end", "thread", "gate"];

const recordOf = ({ ref, part }: Fact): string => `${ref[0]}:${part}`;
const ends = (facts: Fact[]): Fact[] => [...facts.slice(0, 1), ...facts.slice(-1)];

/** Assembly takes the first or the last of each thing that is said about a session. */
function aboutSession(about: FactOf<"session">[], entries: Set<string | undefined>): Fact[] {
  const said = about.flatMap((fact) => {
    const own = [fact.loaded, fact.title && fact.key].filter(Boolean);
    return [...traitsOf(fact), ...own].map((trait) => ({ fact, topic: `${fact.thread === MAIN_THREAD} ${trait}` }));
  });
  const kept = [...groupBy(said, ({ topic }) => topic).values()].flatMap((own) => ends(own.map(({ fact }) => fact)));
  return factsOf([...new Set(kept)], "session").map((fact) =>
    fact.title?.ifEntry && entries.has(fact.title.ifEntry)
      ? { ...fact, title: { ...fact.title, ifEntry: undefined } }
      : fact,
  );
}

/** A client logs a message once, and may list it again at any time. One that no request lists yet is about to be. */
function blobsInUse(blobs: FactOf<"blob">[], closed: Fact[], open: Fact[]): Fact[] {
  const listedIn = (facts: Fact[]): string[] => factsOf(facts, "request").flatMap(({ listing }) => listing?.tail ?? []);
  const [before, after] = [groupBy(listedIn(closed), String), new Set(listedIn(open))];
  return blobs.filter(({ hash, sizes }) => sizes || after.has(hash) || before.get(hash)?.length !== 1);
}

/** `closed` are in order of time, and `openers` are the records that opened the turn which is under way. */
function lastingOf(closed: Fact[], undated: Fact[], open: Fact[], openers: Set<string>): Fact[] {
  const behind = new Set(closed.flatMap(namesGiven));
  const ahead = new Set(open.flatMap(namesGiven));
  const isBehind = (fact: Fact): boolean =>
    fact.type === "unknown" ||
    (namesGiven(fact).some((name) => behind.has(name)) && !namesGiven(fact).some((name) => ahead.has(name)));
  const past = [...undated.filter(isBehind), ...closed];
  const specimens = new Map(
    past.flatMap((fact) => (COMPARED.includes(fact.type) ? traitsOf(fact).map((trait) => [trait, fact]) : [])),
  );
  const entries = new Set(closed.map(({ entry }) => entry));
  const about = factsOf([...undated, ...closed], "session");
  return [
    ...aboutSession(about, entries),
    ...blobsInUse(factsOf([...undated, ...closed], "blob"), closed, open),
    ...undated.filter((fact) => fact.type !== "session" && fact.type !== "blob" && !isBehind(fact)),
    ...closed.filter((fact) => fact.type === "snapshot" || fact.type === "gap" || openers.has(recordOf(fact))),
    ...specimens.values(),
    ...(harnessOf(closed).lasting?.(closed) ?? []),
  ];
}

export interface Divided {
  /** Those of the lead-in and after. */
  recent: Fact[];
  lasting: Fact[];
}

/** The facts from which the rounds after `until` can be assembled. Their lead-in starts at `since`. */
export function divide(known: Fact[], { turns, facts }: Workings, since: number, until: number): Divided {
  const undated = known.filter(({ at }) => at === undefined).sort((a, b) => (a.part ?? 0) - (b.part ?? 0));
  // A row whose own date cannot be right has been given a later one.
  const entries = new Set(factsOf(facts, "entry").flatMap(({ entry, at = -1 }) => (at >= since && entry) || []));
  const isRecent = ({ at, entry = "" }: Fact): boolean => at !== undefined && (at >= since || entries.has(entry));
  const closed = known
    .filter((fact) => fact.at !== undefined && !isRecent(fact))
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0) || (a.part ?? 0) - (b.part ?? 0));
  const recent = known.filter(isRecent);
  const current = turns.findLast(({ turn }) => turn.startedAt < until);
  const refs = new Set([current?.turn, ...(current?.facts ?? [])].map((own) => own?.ref?.join()));
  const openers = new Set(closed.filter(({ ref }) => refs.has(ref.join())).map(recordOf));
  return { recent, lasting: [...new Set(lastingOf(closed, undated, recent, openers))] };
}
