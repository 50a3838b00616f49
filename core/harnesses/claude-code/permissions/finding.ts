// What a check of one call, or of one part of it, comes to.

import type { Behavior, PermissionRule, Permissions } from "./rules";

export interface Place {
  project: string;
  cwd?: string;
  home?: string;
  mode?: string;
}

export type Situation = Place & Permissions & { cwd: string };

/** `part` is the piece of a compound command that it matched. */
export type Match = PermissionRule & { part?: string };

export interface Finding {
  verdict: Behavior | "unknown";
  /** `builtin`: it needs no permission. `guard`: a check that no allow rule lifts. `default`: nothing applies. */
  by: "rule" | "builtin" | "mode" | "default" | "guard";
  rules: Match[];
  note?: string;
  /** A part of it has no rule, and is only taken to need none. */
  isPartlyBuiltin?: boolean;
}

export interface Evaluation extends Finding {
  /** Weaker rules that match too. */
  overridden: Match[];
}

export const HARMLESS: Finding = { verdict: "allow", by: "builtin", rules: [] };
export const UNMATCHED: Finding = { verdict: "ask", by: "default", rules: [] };
export const ALLOWED_BY_MODE: Finding = { verdict: "allow", by: "mode", rules: [] };

export function guard(note: string): Finding {
  return { verdict: "ask", by: "guard", rules: [], note };
}

export function unknown(note: string): Finding {
  return { verdict: "unknown", by: "default", rules: [], note };
}

/** The first of the matching rules that has this behaviour. */
export function byRule(matches: Match[], behavior: Behavior): Finding | undefined {
  const rule = matches.find((match) => match.behavior === behavior);
  return rule && { verdict: behavior, by: "rule", rules: [rule] };
}

export function restriction(matches: Match[]): Finding | undefined {
  return byRule(matches, "deny") ?? byRule(matches, "ask");
}

/** A deny or an ask rule settled it. */
export function isRestricted({ verdict, by }: Finding): boolean {
  return by === "rule" && verdict !== "allow";
}

const STRICTEST_FIRST = ["deny", "ask rule", "unknown", "ask guard", "ask", "allow rule", "allow mode", "allow"];

function rank({ verdict, by }: Finding): number {
  return STRICTEST_FIRST.findIndex((kind) => kind === verdict || kind === `${verdict} ${by}`);
}

/** A call runs only if all its parts may. */
export function strictest(findings: Finding[]): Finding {
  const worst = findings.reduce((one, other) => (rank(other) < rank(one) ? other : one), findings[0] ?? HARMLESS);
  return worst.verdict === "allow" ? { ...worst, rules: findings.flatMap(({ rules }) => rules) } : worst;
}
