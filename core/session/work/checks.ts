// The last verdict of each check. A run replaces the earlier ones of the same command, and of narrower forms of it.

import type { CheckRun } from "../../model/effects";
import { uniqueBy } from "../../util/collections";
import { pathBelow, resolveFrom } from "../../util/recorded-paths";
import { baseName } from "../../util/text";
import type { PlacedCall, Worked } from "./files";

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

export interface Verdict {
  /** Several where they failed in one line, which does not tell which of them it was. */
  runs: CheckRun[];
  verdict: "passed" | "failed";
  last: PlacedCall;
  /** How often it came to a verdict, and how often that was a failure. */
  times: number;
  failures: number;
  /** The last run since then whose output shows no verdict. */
  unclear?: PlacedCall;
}

/** A bare flag changes how a check reports, and not what it checks. */
function checkOf({ command, folder = "." }: CheckRun, project: string): Check {
  const all = command.split(" ");
  const words = all.filter((word) => !/^(?:-[^=]*|run|exec)$/.test(word)).map((word) => word.replace(/:fix$/, ""));
  const plain = words.filter((word, index) => index === 0 || !/^[^@].*[./]/.test(word));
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
    family: !isApart && plain.length < words.length ? plain.join(" ") : undefined,
  };
}

function covers(later: Check, earlier: Check): boolean {
  if (later.suites && later.suites === earlier.suites && !PICKS_TESTS.test(later.command)) return true;
  if (later.folder !== earlier.folder) return false;
  if ((later.isApart || earlier.isApart) && later.words.size !== earlier.words.size) return false;
  return [...later.words].every((word) => earlier.words.has(word));
}

/** The latest first. */
export function lastVerdicts({ project }: Worked, calls: PlacedCall[]): Verdict[] {
  const standing: (Omit<Verdict, "runs"> & { runs: Check[] })[] = [];
  const unclear: { check: Check; placed: PlacedCall }[] = [];
  for (const placed of calls.toReversed()) {
    const { check: verdict, effects } = placed.call;
    if (!effects?.checks) continue;
    const checks = uniqueBy(
      effects.checks.map((run) => checkOf(run, project ?? "")),
      ({ command, folder }) => `${folder}\0${command}`,
    );
    if (!verdict) {
      if (unclear.length < MAX_CHECKS) unclear.push(...checks.map((check) => ({ check, placed })));
      continue;
    }
    for (const runs of verdict === "failed" ? [checks] : checks.map((check) => [check])) {
      const later = runs.map((run) =>
        standing.find((other) =>
          other.runs.some(
            (own) =>
              covers(own, run) || (verdict === "passed" && run.family !== undefined && own.family === run.family),
          ),
        ),
      );
      const isReplaced = later.every(Boolean);
      const rerun = unclear.find(({ check }) => runs.some((run) => covers(check, run)));
      const own = { runs, verdict, last: placed, times: 0, failures: 0, unclear: rerun?.placed };
      if (!isReplaced && standing.length < MAX_CHECKS) standing.push(own);
      for (const counted of isReplaced ? new Set(later) : [own]) {
        if (!counted) continue;
        counted.times++;
        counted.failures += Number(verdict === "failed");
      }
    }
  }
  return standing.map((own) => ({ ...own, runs: own.runs.map(({ command, folder }) => ({ command, folder })) }));
}
