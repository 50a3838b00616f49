// The sessions that did the work in which a failure shows, in the form that fails or in one that works.

import type { SessionUse } from "../../../../model/session-use";
import { uniqueBy } from "../../../../util/collections";
import type { Change, Occasion } from "../../progress";
import { GLOB, markOf } from "./forms";
import type { Group } from "./groups";

function hadOccasion(group: Group, change: Change | undefined, newForms: string[]): (use: SessionUse) => boolean {
  const { kind, did, name, tool, cause, wayOut, firsts } = group;
  const doing = (forms: string[]): ((use: SessionUse) => boolean) => {
    const marks = [...new Set(forms)].map((form) => markOf(form.replace(/^(?:\w+=\S* )+/, "")));
    return ({ worked }) => marks.some((mark) => worked.includes(mark));
  };
  const harnesses = new Set(firsts.map(({ use }) => use.harness));
  const isAtWork = ({ calls, harness }: SessionUse): boolean => calls > 0 && harnesses.has(harness);
  if (kind === "hook_crash" || kind === "hook_block")
    return tool ? doing([tool]) : ({ harness }) => harnesses.has(harness);
  if (kind === "shell") return doing([name?.startsWith("no matches") ? GLOB : (tool ?? did)]);
  // With no change, a session that happened to do without the skill or the script says nothing of the next one.
  const others = change ? firsts.flatMap(({ failure }) => failure.wayOut ?? []) : [];
  const forms = others.flatMap((own) => (own.kind === "after" ? [] : own.form));
  // Nothing takes the place of a file that every session was told to read.
  if (kind === "path" && change && cause && !wayOut && newForms.length === 0) return isAtWork;
  return doing([did, ...(wayOut?.kind === "instead" ? [wayOut.form] : []), ...forms, ...newForms]);
}

/** `newForms` are those that the line at its cause asks for now. */
export function occasionsOf(
  group: Group,
  sessions: SessionUse[],
  change: Change | undefined,
  newForms: string[],
): Occasion[] {
  const failed = new Map(group.times.map((time) => [time.use.root, time]));
  const hadIt = hadOccasion(group, change, newForms);
  const changedAt = change?.changedAt ?? 0;
  return uniqueBy(
    sessions.filter((use) => failed.has(use.root) || hadIt(use)),
    ({ root }) => root,
  ).map(({ root, startedAt }) => ({
    at: failed.get(root)?.at ?? startedAt,
    failed: failed.has(root),
    // A session keeps the instructions that it began with.
    lacksChange: startedAt < changedAt,
  }));
}
