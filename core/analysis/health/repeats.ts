// One mistake that stands in many places is one finding. Each place keeps its own id, so that it can be followed.

import type { Finding, Repair } from "../../model/health";
import { groupBy } from "../../util/collections";

/** Where a check names no fault, this many findings in the same words have one. */
const MANY_ALIKE = 4;

/** The finding at each of its places. */
export function unfolded({ also = [], ...first }: Finding): Finding[] {
  return [first, ...also];
}

/** The first stands for the others. */
export function asOne([first, ...also]: Finding[]): Finding[] {
  return first ? [also.length > 0 ? { ...first, also } : first] : [];
}

export function repairsOf(finding: Finding): Repair[] {
  return unfolded(finding).flatMap(({ repair }) => repair ?? []);
}

function keyOf({ id, check, fault, severity, message, sessions, snippet, waste }: Finding): string {
  if (fault !== undefined) return [check, fault].join("\0");
  return severity === "info" || sessions !== undefined || snippet || waste ? id : [check, severity, message].join("\0");
}

/** It keeps their order. */
export function folded(findings: Finding[]): Finding[] {
  const groups = groupBy(findings, keyOf);
  return findings.flatMap((finding) => {
    const group = groups.get(keyOf(finding)) ?? [];
    if (finding.fault === undefined && group.length < MANY_ALIKE) return finding;
    return finding === group[0] ? asOne(group) : [];
  });
}
