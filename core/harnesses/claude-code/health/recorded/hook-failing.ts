import {
  across,
  type Detection,
  type History,
  inSessions,
  recordedCheck,
  recurrenceOf,
  type Subject,
  seenIn,
} from "../../../../model/interfaces/check";
import type { HookUse, LoggedRun } from "../../../../model/session-use";
import { plural } from "../../../../util/format";
import { resolveFrom } from "../../../../util/recorded-paths";
import { preview } from "../../../../util/text";
import { BLOCKING_EXIT } from "../../common/names";
import { isFailure, KEPT } from "./hook-use";
import {
  aboutHook,
  distinctHooks,
  isAsItWas,
  nameOfHook,
  type OwnHook,
  occasionsFor,
  scriptFingerprint,
} from "./hook-versions";

type Run = LoggedRun & { logged: HookUse };

const MIN_FAILURES = 2;
/** A hook that fails now and then is mended once it has passed for this many times its usual stretch. */
const CALM_STRETCHES = 3;
const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;
/** As sh, bash, zsh, Python and Node.js name the file that they could not start. */
const UNSTARTED = [
  /(?:Cannot find module|can't open file) '([^']+)'/,
  /(?:no such file or directory|permission denied|command not found): (.+)$/,
  /cannot open (.+): No such file/,
  /(?:^|: )((?:[^:]|:(?! ))+): (?:(?:command )?not found|No such file or directory|Permission denied)$/,
];

function unstartedFile({ logged: { complaint = "" } }: Run): string | undefined {
  return UNSTARTED.flatMap((pattern) => complaint.match(pattern)?.[1] ?? [])[0];
}

/** Neither moving a script into place nor making it executable changes its date. */
function canStartNow(run: Run, { project, tree, files }: Subject): boolean {
  const named = unstartedFile(run);
  const path = named && resolveFrom(project, named);
  if (!path || tree.kindOf(path) !== "file") return false;
  if (run.exitCode === NOT_EXECUTABLE) return tree.isExecutable(path);
  // A relative path to a script that was there all along fails once the agent has changed folder.
  const wasThere = files.some(
    (file) => file.path === path && run.logged.version.scripts.includes(scriptFingerprint(file)),
  );
  return /^(\/|\w:)/.test(named) || !wasThere;
}

function faultOf(run: Run): { fault: string; fix: string; cannotStart?: boolean } {
  const { outcome, exitCode, logged } = run;
  if (outcome === "timed_out") return { fault: "times out", fix: "Make it faster, or raise its timeout." };
  if (exitCode === NOT_EXECUTABLE)
    return { fault: "cannot be started", fix: "Make its script executable.", cannotStart: true };
  if (exitCode === NOT_FOUND || exitCode === BLOCKING_EXIT || logged.complaint?.includes("Cannot find module")) {
    const fix = 'Install what is missing, or fix the path. Start paths in the project with "$CLAUDE_PROJECT_DIR".';
    return { fault: "cannot find its script or a program", fix, cannotStart: true };
  }
  return {
    fault: exitCode === undefined ? "fails" : `exits with ${exitCode}`,
    fix: "If it means to block, make it exit with 2. Otherwise fix the error.",
  };
}

function hasRecovered(hook: OwnHook, runs: Run[], failures: Run[], { sessions }: History): boolean {
  // Only a transcript would have logged a failure on these occasions.
  const occasions = across(sessions, (use) => (use.hasTranscript ? occasionsFor(hook, use).map((at) => ({ at })) : []));
  const sound = runs.filter(({ outcome }) => outcome === "passed" || outcome === "blocked");
  const failedAt = failures.map(({ stepAt }) => stepAt);
  const passes = new Set([...occasions.map(({ at }) => at), ...sound.map(({ stepAt }) => stepAt)]);
  for (const at of failedAt) passes.delete(at);
  const [first, last] = [failedAt[0] ?? 0, failedAt.at(-1) ?? 0];
  const between = [...passes].filter((at) => at > first && at < last).length;
  const since = [...passes].filter((at) => at > last).length;
  return since > (CALM_STRETCHES * between) / Math.max(1, failures.length - 1);
}

function failing(hook: OwnHook, subject: Subject, history: History): Detection[] {
  const runs = across(history.sessions, ({ hooks }) =>
    hooks.flatMap((logged) =>
      logged.runs
        .filter(({ at, outcome }) => isAsItWas(hook, logged, at, outcome === "timed_out"))
        .map((run) => ({ ...run, logged })),
    ),
  );
  const failures = runs.filter((run) => isFailure(run) && !canStartNow(run, subject));
  const last = failures.at(-1);
  if (!last) return [];
  const { fault, fix, cannotStart } = faultOf(last);
  if (!cannotStart && failures.length < MIN_FAILURES) return [];
  if (hasRecovered(hook, runs, failures, history)) return [];

  // Every call that it blocked is on record, unless there were more runs than are kept.
  const isExact = failures.every(({ exitCode, logged }) => exitCode === BLOCKING_EXIT && logged.runs.length < KEPT);
  const times = failures.length === 1 ? "once" : `${isExact ? "" : "at least "}${plural(failures.length, "time")}`;
  const blocks = last.exitCode === BLOCKING_EXIT || (hook.event !== "Stop" && hook.entry.onFailure === "block");
  const said = last.logged.complaint && ` It last printed: ${preview(last.logged.complaint)}`;
  return [
    {
      ...aboutHook(hook),
      severity: cannotStart ? "error" : "warning",
      message: `${nameOfHook(hook)} ${fault}, and ${blocks ? "so it blocks the agent" : "the agent goes on without it"}.`,
      evidence: `It failed ${times} ${inSessions(failures, history)}.${said ?? ""}`,
      fix,
      unfound: cannotStart && last.exitCode !== NOT_EXECUTABLE ? unstartedFile(last) : undefined,
      seenIn: seenIn(last),
      ...recurrenceOf(failures, (run) => run.logged.complaint || faultOf(run).fault),
    },
  ];
}

export const hookFailing = recordedCheck(
  {
    name: "hook-failing",
    title: "Failing hook",
    lacks: ({ files }, { sessions }) =>
      distinctHooks(files).length > 0 && !sessions.some(({ hasTranscript }) => hasTranscript)
        ? "transcripts, which `reins import` reads"
        : undefined,
    description: `A hook could not be started, or it crashed, exited with 1 or timed out at least ${MIN_FAILURES} times. It clears when the hook or its scripts change, when a missing script is back or made executable, or when later runs pass: one, if it had always failed, and otherwise ${CALM_STRETCHES} times as many as it usually passed between failures.`,
  },
  (subject, history) => distinctHooks(subject.files).flatMap((hook) => failing(hook, subject, history)),
);
