// The last verdict of each check. A run replaces the earlier ones of the same command, and of narrower forms of it.

import type { ToolCall } from "../../model/calls";
import type { CheckRun } from "../../model/effects";
import { uniqueBy } from "../../util/collections";
import { pathBelow, resolveFrom } from "../../util/recorded-paths";
import { baseName } from "../../util/text";
import type { PlacedCall } from "./files";

/** Each run is compared with the later checks, so older ones than these are left out. */
const MAX_CHECKS = 200;
/** With one of these, a program checks other files, not fewer. */
const OTHER_PROJECT = /^(?:-p|--project|--config|--manifest-path)(?:=|$)/;
const RUNS_TESTS = /^(?:test|jest|vitest)$/;
const SUITE = /^[\w-]+\.(?:test|spec)\.\w+$/;
const PICKS_TESTS = / (?:-[tg]|--grep|--test-?name-?pattern)[ =]/i;

interface Check extends CheckRun {
  words: Set<string>;
  /** It stands in for no other form of its command, and none for it. */
  isApart: boolean;
  /** Its words without its paths, where it has some. Passes of one command on a few files each are told as one. */
  family?: string;
  /** The names of the test files that it runs, by which two launchers' runs are known to be one check. */
  suites: string;
}

/** All that a verdict is made from. */
export type Checking = { call: Pick<ToolCall, "check" | "effects"> };

export interface Verdict<Call extends Checking = PlacedCall> {
  /** Several where they failed in one line, which does not tell which of them it was. */
  runs: CheckRun[];
  verdict: "passed" | "failed";
  /** Those of `runs` that no later check stands in for. */
  unreplaced: CheckRun[];
  last: Call;
  /** How often it came to a verdict, and how often that was a failure. */
  times: number;
  failures: number;
  /** The last run since then whose output shows no verdict. */
  unclear?: Call;
}

/** A bare flag changes how a check reports, and not what it checks. */
function checkOf({ command, folder = "." }: CheckRun, project: string): Check {
  const all = command.split(" ");
  const words = all.filter((word) => !/^(?:-[^=]*|run|exec)$/.test(word)).map((word) => word.replace(/:fix$/, ""));
  const pathless = words.filter((word, index) => index === 0 || !/^[^@].*[./]/.test(word));
  const isApart = all.some((word) => OTHER_PROJECT.test(word)) || /^g?make$/.test(words.join());
  const whole = resolveFrom(project, folder);
  return {
    command,
    folder: (pathBelow(project, whole) ?? whole) || undefined,
    words: new Set(words),
    isApart,
    suites: all.some((word) => RUNS_TESTS.test(word))
      ? all
          .map(baseName)
          .filter((name) => SUITE.test(name))
          .sort()
          .join()
      : "",
    family: !isApart && pathless.length < words.length ? pathless.join(" ") : undefined,
  };
}

function covers(later: Check, earlier: Check): boolean {
  if (later.suites && later.suites === earlier.suites && !PICKS_TESTS.test(later.command)) return true;
  if (later.folder !== earlier.folder) return false;
  if ((later.isApart || earlier.isApart) && later.words.size !== earlier.words.size) return false;
  return [...later.words].every((word) => earlier.words.has(word));
}

const keyOf = ({ command, folder }: CheckRun): string => `${folder}\0${command}`;
const plain = ({ command, folder }: CheckRun): CheckRun => ({ command, folder });

/** The latest first. */
export function lastVerdicts<Call extends Checking>(project: string | null, calls: Call[]): Verdict<Call>[] {
  type Standing = Omit<Verdict<Call>, "runs"> & { runs: Check[] };
  const standing: Standing[] = [];
  /** Each later check with the verdict that it counts towards. One that was itself replaced still replaces a failure. */
  const since = new Map<string, { check: Check; own: Standing }>();
  const unclear: { check: Check; placed: Call }[] = [];
  for (const placed of calls.toReversed()) {
    const { check: verdict, effects } = placed.call;
    if (!effects?.checks) continue;
    const checks = uniqueBy(
      effects.checks.map((run) => checkOf(run, project ?? "")),
      keyOf,
    );
    if (!verdict) {
      if (unclear.length < MAX_CHECKS) unclear.push(...checks.map((check) => ({ check, placed })));
      continue;
    }
    for (const runs of verdict === "failed" ? [checks] : checks.map((check) => [check])) {
      const later = runs.map(
        (run) =>
          [...since.values()].find(
            ({ check }) =>
              covers(check, run) || (verdict === "passed" && run.family !== undefined && check.family === run.family),
          )?.own,
      );
      const isReplaced = later.every(Boolean);
      const rerun = unclear.find(({ check }) => runs.some((run) => covers(check, run)));
      const unreplaced = runs.filter((_, index) => !later[index]).map(plain);
      const own = { runs, unreplaced, verdict, last: placed, times: 0, failures: 0, unclear: rerun?.placed };
      if (!isReplaced && since.size < MAX_CHECKS) standing.push(own);
      for (const [index, check] of runs.entries())
        if (!since.has(keyOf(check)) && since.size < MAX_CHECKS)
          since.set(keyOf(check), { check, own: (isReplaced && later[index]) || own });
      for (const counted of isReplaced ? new Set(later) : [own]) {
        if (!counted) continue;
        counted.times++;
        counted.failures += Number(verdict === "failed");
      }
    }
  }
  return standing.map((own) => ({ ...own, runs: own.runs.map(plain) }));
}
