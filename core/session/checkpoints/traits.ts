// Assembly asks some things of a whole session, such as whether any transcript row tells of a hook. A fact's traits are
// its answers. The first fact with a trait may change any round, and a later one only the rounds around it.

import type { Signals } from "../../model/claims";
import type { Fact, FactOf } from "../../model/facts";

const SESSION_FIELDS = ["project", "startedIn", "branch", "head", "remote", "ended", "barePrompt", "teammate"] as const;

const signalNames = (signals: Signals = {}): string[] => Object.keys(signals).filter((name) => signals[name]);

function sessionTraits(fact: FactOf<"session">): string[] {
  const { root, addedTo, version, spent, signals = {} } = fact;
  return [
    ...SESSION_FIELDS.filter((field) => fact[field]),
    ...Object.keys(signals).filter((name) => signals[name] !== undefined),
    ...(root || addedTo ? [`in ${root} ${addedTo}`] : []),
    ...(version ? [`version ${version}`] : []),
    ...(spent ? [`spent ${fact.key}`] : []),
  ];
}

function ownTraits(fact: Fact): string[] {
  if (fact.type === "session") return sessionTraits(fact);
  if (fact.type === "gate") return signalNames(fact.signals);
  if (fact.type === "mark") return [fact.mark.kind];
  if (fact.type === "request") return fact.totalOf === undefined ? [fact.facet] : [fact.ref.join()];
  // Each of these may change any round.
  return fact.type === "snapshot" || fact.type === "gap" || fact.type === "exported" ? [fact.ref.join()] : [];
}

export function traitsOf(fact: Fact): string[] {
  const kind = `${fact.harness} ${fact.channel} ${fact.type}${fact.imported ? " imported" : ""}`;
  return [kind, ...ownTraits(fact).map((trait) => `${kind} ${trait}`)];
}
