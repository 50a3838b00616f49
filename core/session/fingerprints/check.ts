// Whether a test, build or lint run passed, by its summary and its exit code together.

import type { ToolCall } from "../../model/calls";
import type { CallFingerprint, CheckLine, CheckStep, ResultFingerprint } from "../../model/fingerprints";

/** `silence` is that of a runner which would have said that it failed. */
export type CheckBasis = "summary" | "exit" | "silence" | "unstarted";

export interface Judgement {
  check?: ToolCall["check"];
  basis?: CheckBasis;
}

/** Blank lines at the ends of an output are not counted, and a runner may end with this many. */
const BLANK_LINES = 3;

function showsAll({ shows, limit = 0 }: CheckStep, { cut, lines = Infinity }: ResultFingerprint): boolean {
  return !cut && (shows === "all" || (shows !== "some" && lines + BLANK_LINES < limit));
}

function showsEnd(step: CheckStep, result: ResultFingerprint): boolean {
  return showsAll(step, result) || (step.shows === "end" && !result.cut);
}

/** Whether the step would have shown a failure in this output. */
function passedInSilence(step: CheckStep, result: ResultFingerprint): boolean {
  if (step.onFailure && result.summary?.silent && showsAll(step, result)) return true;
  return step.onFailure === "announces" && showsEnd(step, result) && !isWordedAsFailure(result);
}

const isWordedAsFailure = ({ verdict, summary }: ResultFingerprint): boolean =>
  verdict === "error" || !!summary?.crashed;

/** For steps of which the exit code tells nothing, in an output that reports no failure. */
function byOutput(steps: CheckStep[], result: ResultFingerprint, isError: boolean): Judgement {
  const { passed = 0, finished = 0, crashed, overruled, ofPackage } = result.summary ?? {};
  // Only a run's own count of failures overrules a line that reads like one.
  if (overruled && (passed === 0 || steps.length > 1 || steps[0]?.repeats)) return {};
  const hasEnds = steps.every((step) => showsEnd(step, result));
  if (!hasEnds && steps.some(({ shows }) => shows === "start")) return {};
  const isPartial = ofPackage && !steps.every((step) => showsAll(step, result));
  const passes =
    crashed || isPartial
      ? 0
      : passed + (hasEnds || (!result.cut && steps.every(({ keepsCounts }) => keepsCounts)) ? finished : 0);
  // After an error, a later step may not have run.
  if (passes < steps.filter((step) => isError || !passedInSilence(step, result)).length) return {};
  return { check: "passed", basis: passes > 0 ? "summary" : "silence" };
}

/** `exit` is left out where it is not known. */
function judge({ steps, ownsFailure }: CheckLine, result: ResultFingerprint, exit?: "zero" | "error"): Judgement {
  const { failed, passed, finished, unstarted, stopped } = result.summary ?? {};
  const open = exit === "zero" ? steps.filter(({ vouched }) => !vouched) : steps;
  // Where the exit code and the last summary agree, or that was cut off, any other report was only logged.
  const wasLogged = open.length === 0 && (failed === "somewhere" || result.cut);
  if (failed && !wasLogged) return { check: "failed", basis: "summary" };
  if (result.running || stopped) return {};
  if (unstarted) return { basis: "unstarted" };
  if (open.length === 0) return { check: "passed", basis: (passed ?? finished) && !result.cut ? "summary" : "exit" };
  if (exit !== "error" || !ownsFailure) return byOutput(open, result, exit === "error");
  // On the wire, a hook's refusal is an error too: one line in its own words, with no exit code.
  const isRefusal = result.verdict === undefined && result.gist?.includes("\n") === false;
  return isRefusal ? {} : { check: "failed", basis: "exit" };
}

function exitCodeOf({ echoes, echoesExit, hidesExit }: CheckLine, result: ResultFingerprint): number | undefined {
  if (echoesExit) return result.echoedExit?.[echoesExit];
  if (!echoes) return result.exitCode ?? (hidesExit || result.running ? undefined : 0);
  if (result.lastLine === echoes.onError) return 1;
  return echoes.onZero && result.lastLine === echoes.onZero ? 0 : undefined;
}

export function judgeCheck(
  call: CallFingerprint | undefined,
  result: ResultFingerprint | undefined,
  isError: boolean,
): Judgement {
  const line = call?.checkLine;
  if (!line) return {};
  if (!result) return isError && line.ownsFailure ? { check: "failed", basis: "exit" } : {};
  if (line.detached && !isError && !result.ending) return {};
  const ended = result.ending ?? result;
  const last =
    ended.digest === line.whenSilent ? { ...ended, summary: { ...ended.summary, silent: true as const } } : ended;
  if (line.countsFaults && last.lines === 1 && last.echoedExit?.last) return { check: "failed", basis: "summary" };
  const code = exitCodeOf(line, last);
  return judge(line, last, isError || code ? "error" : code === 0 ? "zero" : undefined);
}

export function checkOf(
  call: CallFingerprint | undefined,
  result: ResultFingerprint | undefined,
  isError: boolean,
): ToolCall["check"] {
  return judgeCheck(call, result, isError).check;
}
