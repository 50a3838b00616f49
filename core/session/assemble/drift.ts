// Gathers the signs of drift in one session. Each is a check that Reins can make of its own reading.

import type { Drift, DriftSign } from "../../model/drift";
import { byGravity, isLater } from "../../model/drift";
import { type FactOf, factsOf, timeOf } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import type { Round } from "../../model/rounds";
import { compareText, groupBy, indexAtTime, maxBy } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import type { Draft, Lanes } from "./drafts";

/** A file of another program could have a new kind on each line. */
const MAX_SIGNS = 20;
const COST_TOLERANCE = 0.01;
/** A client may round its figure, in US dollars. */
const ROUNDING = 1e-6;

type Occurrence = Pick<DriftSign, "kind" | "name" | "round"> & { at: number };

const signKey = ({ kind, name }: Pick<DriftSign, "kind" | "name">): string => `${kind} ${name}`;

/** A text that a request's markers do not explain may be one that the transcript does. */
function unexplained(facts: Placed[]): Placed<FactOf<"unknown">>[] {
  const found = factsOf(facts, "unknown");
  if (found.length === 0) return found;
  const logged = new Set(factsOf(facts, "injection").map(({ head }) => head));
  const left = found.filter(({ head }) => head === undefined || !logged.has(head));
  return [...groupBy(left, signKey).values()].flatMap(mostTrusted);
}

/** An unknown row becomes evidence of its round, so that it is shown raw there. */
function placeUnknown(facts: Placed[], lanes: Lanes): Occurrence[] {
  return unexplained(facts).map((fact) => {
    const { before, after } = fact.at === undefined ? {} : lanes.around(fact);
    const isInNextRequest = fact.kind === "text" && fact.channel === "transcript";
    const draft = isInNextRequest ? (after ?? before) : (before ?? after);
    if (draft?.facts.some(({ channel }) => channel === fact.channel)) draft.facts.push(fact);
    return { kind: fact.kind, name: fact.name, round: draft?.round.id, at: fact.at ?? Number.POSITIVE_INFINITY };
  });
}

function isMispriced({ reportedCost, computedCost }: Round): boolean {
  if (reportedCost === undefined || computedCost === undefined) return false;
  return Math.abs(reportedCost - computedCost) > COST_TOLERANCE * Math.max(reportedCost, computedCost) + ROUNDING;
}

function inRound({ round, isUnmatched }: Draft): Occurrence[] {
  const place = { round: round.id, at: round.startedAt };
  const contradicted = round.toolCalls.filter(({ decision }) => decision.contradicted);
  return [
    ...(isUnmatched ? [{ kind: "hash", ...place } as const] : []),
    ...(isMispriced(round) ? [{ kind: "cost", name: round.model, ...place } as const] : []),
    ...contradicted.map(() => ({ kind: "decision", ...place }) as const),
  ];
}

/** Undefined where the client is one that Reins was tested with, or older, and nothing is amiss. */
export function driftOf(facts: Placed[], drafts: Draft[], lanes: Lanes, harness: Harness): Drift | undefined {
  const { title: client, testedVersion } = harness;
  const occurrences = [...placeUnknown(facts, lanes), ...drafts.flatMap(inRound)];
  // A session may be resumed by a later version.
  const versions = factsOf(facts, "session")
    .filter(({ version }) => version)
    .sort((a, b) => timeOf(a) - timeOf(b));
  const versionAt = (at: number): string | undefined =>
    (versions[indexAtTime(versions, at, timeOf)] ?? versions[0])?.version;
  const version = maxBy(versions, timeOf)?.version;
  const isNewer = testedVersion && isLater(version, testedVersion);
  if (!isNewer && occurrences.length === 0) return undefined;

  const dated = occurrences.sort((a, b) => a.at - b.at).map((own) => ({ ...own, version: versionAt(own.at) }));
  const signs = [...groupBy(dated, (own) => `${own.version} ${signKey(own)}`).values()]
    .flatMap((all): DriftSign[] => all.slice(0, 1).map(({ at: _at, ...first }) => ({ ...first, count: all.length })))
    .sort((a, b) => byGravity(a, b) || compareText(signKey(a), signKey(b)));
  return { client, version, ...(isNewer && { newerThan: testedVersion }), signs: signs.slice(0, MAX_SIGNS) };
}
