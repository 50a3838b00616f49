// In a workspace that is not trusted, the client ignores what the project's settings grant, and says so only on its
// error stream. Older versions did not, so the trust flag explains what the client did, and never predicts it.

import type { CallRecord } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import { relativeTo } from "../../../util/format";
import { type Evaluation, type Layer, layerOf } from "../permissions";
import { skillsInForce } from "./front-matter";
import { reportedLayer } from "./layers";
import { Rulebook } from "./rulebook";

/** The local settings lose their grants too if git tracks them, which only the client's answer shows. */
const UNTRUSTED: Layer[][] = [["project"], ["project", "local"]];
export const TRUST_ADVICE = "To trust it, start claude there once and accept.";

/** Undefined where it is not on record. */
export function trustAt({ files }: Moment): boolean | undefined {
  return files.find(({ isTrusted }) => isTrusted !== undefined)?.isTrusted;
}

/** The rules that the client went by: without the project's grants, unless the call needed them. */
export function bookFor(call: CallRecord, moment: Moment): Rulebook {
  const skills = skillsInForce(call, moment);
  const whole = Rulebook.at(moment, [], skills);
  if (trustAt(moment) !== false || reportedLayer(call.signals)?.layer === "project") return whole;
  const strict = Rulebook.at(moment, ["project"], skills);
  return strict.evaluate(call, moment).verdict === "allow" ? strict : whole;
}

/** For a call that the settings allow: the grants without which they would not, as a phrase, if those need trust. */
export function grantsNeedingTrust(
  { verdict, rules }: Evaluation,
  call: CallRecord,
  moment: Moment,
): string | undefined {
  if (verdict !== "allow" || trustAt(moment)) return undefined;
  const layers = UNTRUSTED.find((some) => {
    const without = Rulebook.at(moment, some).evaluate(call, moment);
    return without.verdict === "ask" || without.verdict === "deny";
  });
  const files = moment.files.filter(
    (file) => file.role === "settings" && layers?.includes(layerOf(file)) && file.text.includes('"permissions"'),
  );
  // A rule in a later copy may not have been there at all, and local settings seldom need trust.
  if (files.length === 0 || files.some(({ isLater }) => isLater)) return undefined;
  if (trustAt(moment) === undefined && layers?.includes("local")) return undefined;
  const names = files.map(({ path }) => relativeTo(moment.project, path)).join(" and ");
  return `the ${rules.length > 0 ? "allow rules" : "additional directories"} in ${names}`;
}
