// What a session's records tell of its work tree: where in git it stood, and what the session itself changed.

import type { Action } from "../model/actions";
import { opensTurn } from "../model/claims";
import type { Ref } from "../model/evidence";
import { type Fact, type FactOf, factsOf, timeOf } from "../model/facts";
import { MAIN_THREAD } from "../model/session";
import { extended, indexAtTime, uniqueBy } from "../util/collections";
import { commitsOf } from "./fingerprints/commits";

/** A moment at which the files may differ from those before. */
export interface Step {
  at: number;
  branch?: string;
  /** When the session came to that branch. */
  since: number;
  /** The commit that the client last reported. */
  head?: string;
  /** The commits that it made on the branch before and after this moment, the nearest first. */
  earlier: string[];
  later: string[];
  /** The call that has just changed these files. */
  edit?: { ref: Ref; paths: string[] };
}

/** The starts of its turns and the ends of its edits, the earliest first. */
export function stepsOf(facts: Fact[]): Step[] {
  const inTime = <Known extends Fact>(own: Known[]): Known[] =>
    own.filter(({ at }) => at).sort((a, b) => timeOf(a) - timeOf(b));
  const ofMain = inTime(
    facts.filter(({ thread = MAIN_THREAD, type }) => thread === MAIN_THREAD && type !== "snapshot"),
  );
  const reports = factsOf(ofMain, "session").filter(({ branch, head }) => branch || head);
  const switches = reports.filter(({ branch }, index) => index === 0 || branch !== reports[index - 1]?.branch);
  const latestOf = (own: FactOf<"session">[], at: number): FactOf<"session"> | undefined =>
    own[Math.max(0, indexAtTime(own, at, timeOf))];

  const calls = new Map(factsOf(facts, "call").flatMap((call) => (call.fingerprint ? [[call.call, call]] : [])));
  const results = uniqueBy(
    inTime(factsOf(facts, "result")).filter(({ fingerprint }) => fingerprint),
    ({ call }) => call,
  );
  const made = results.flatMap(({ call, fingerprint, at = 0 }) =>
    (commitsOf(calls.get(call)?.fingerprint, fingerprint) ?? []).map((commit) => ({ ...commit, at })),
  );
  const edits = results.flatMap(({ call, isError, at = 0 }) => {
    const { fingerprint, ref, target = "" } = calls.get(call) ?? {};
    return ref && fingerprint?.change && !isError
      ? { at, edit: { ref, paths: fingerprint.paths ?? [fingerprint.path ?? target] } }
      : [];
  });
  const starts = [...ofMain.slice(0, 1), ...factsOf(ofMain, "prompt").filter(opensTurn)].map(({ at = 0 }) => ({ at }));

  return [...starts, ...edits]
    .sort((a, b) => a.at - b.at)
    .map((step): Step => {
      const report = latestOf(reports, step.at);
      const own = made.filter(({ branch }) => branch === report?.branch || !report?.branch);
      const from = report?.head ? timeOf(report) : 0;
      const earlier = own.flatMap(({ hash, at }) => (at >= from && at <= step.at ? hash : [])).reverse();
      return extended(step, {
        branch: report?.branch,
        since: latestOf(switches, step.at)?.at ?? starts[0]?.at ?? step.at,
        head: report?.head,
        earlier,
        later: own.flatMap(({ hash, at }) => (at > step.at ? hash : [])),
      });
    });
}

/** What the file at `path` holds after an action. An edit of words that are not there changes nothing. */
export function afterAction(text: string | undefined, action: Action, path: string): string | undefined {
  if (action.kind === "write") return action.path === path ? action.content : text;
  if (action.kind !== "edit") return text;
  // Clients match an edit whatever the file's line ends are.
  return action.edits
    .filter((edit) => (edit.path ?? action.path) === path)
    .reduce(
      (own, { before, after, everywhere }) => {
        if (before === "") return own || after;
        return everywhere ? own?.replaceAll(before, () => after) : own?.replace(before, () => after);
      },
      text?.replaceAll("\r\n", "\n"),
    );
}
