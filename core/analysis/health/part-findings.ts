import type { Finding, Part } from "../../model/health";

/** How far from a hook's command its matcher or its timeout may stand. */
const NEAR_LINES = 6;

/** Where a file holds several parts, as settings do, the line tells which a finding is about. */
export function partsAtFault({ path, line = 0, check }: Finding, parts: Part[]): Part[] {
  const own = parts.filter((part) => part.path === path);
  const distance = (part: Part): number => Math.abs((part.line ?? Infinity) - line);
  const [nearest] = own.toSorted((a, b) => distance(a) - distance(b));
  if (!nearest) {
    const naming = parts.filter(({ files }) => files?.includes(path));
    return naming.length > 0
      ? naming
      : parts.filter((part) => part.kind === "skill" && path.startsWith(part.path.replace(/SKILL\.md$/, "")));
  }
  const whole = own.filter((part) => part.line === undefined);
  return distance(nearest) <= NEAR_LINES && !check.includes("permission") ? [nearest] : whole;
}
