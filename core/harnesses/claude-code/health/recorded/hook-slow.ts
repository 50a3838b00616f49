import {
  across,
  countSessions,
  type Detection,
  inSessions,
  recordedCheck,
  seenIn,
} from "../../../../model/interfaces/check";
import { examplesOf, WORTH_TELLING } from "../../../../model/interfaces/waste-check";
import { median, sum } from "../../../../util/collections";
import { formatDuration, plural } from "../../../../util/format";
import { aboutHook, distinctHooks, isAsItWas, isLoggedAs, nameOfHook } from "./hook-versions";

const MIN_RUNS = 5;
const LATEST_RUNS = 3;
/** These hold up every step. A hook at the end of a turn may well run the tests. */
const FREQUENT = /^(PreToolUse|PostTool|PermissionRequest|UserPromptSubmit)/;
const SLOW_MS = { frequent: 2000, rare: 20_000, often: 500 };

function medianTime(runs: { durationMs: number }[]): number {
  return median(runs.map(({ durationMs }) => durationMs)) ?? 0;
}

export const hookSlow = recordedCheck(
  {
    name: "hook-slow",
    title: "Slow hook",
    lacks: ({ files }, { sessions }) =>
      distinctHooks(files).length > 0 &&
      !sessions.some(({ hooks }) => hooks.some(({ runs }) => runs.some((run) => run.durationMs !== undefined)))
        ? "a session whose transcript times its hooks, as those of newer clients do"
        : undefined,
    description: `Over at least ${MIN_RUNS} timed runs, and over its last ${LATEST_RUNS}, a hook's median is ${SLOW_MS.frequent / 1000} s or more at a tool call or prompt, or ${SLOW_MS.rare / 1000} s or more at another event. Where the waits come to ${WORTH_TELLING.waitedMs / 60_000} minutes in all, ${SLOW_MS.often / 1000} s is enough, and they count as [waste](history.md#waste). The client times only Stop hooks and runs that print or fail. Runs from before the hook or its scripts changed do not count.`,
  },
  ({ files }, history) =>
    distinctHooks(files).flatMap((hook): Detection[] => {
      const runs = across(history.sessions, ({ hooks }) =>
        hooks.flatMap((logged) =>
          logged.runs.flatMap(({ durationMs, outcome, ...run }) =>
            durationMs !== undefined && outcome !== "timed_out" && isAsItWas(hook, logged, run.at, true)
              ? [{ ...run, durationMs }]
              : [],
          ),
        ),
      );
      const isFrequent = FREQUENT.test(hook.event);
      const usual = medianTime(runs);
      const waits = [...new Set(runs.map(({ use }) => use))].flatMap(({ waste }) =>
        waste.hooks.filter((own) => isLoggedAs(hook, own)),
      );
      const [waitedMs, times] = [sum(waits, ({ ms }) => ms), sum(waits, (own) => own.runs)];
      const addsUp = waitedMs >= WORTH_TELLING.waitedMs;
      const limit = addsUp ? SLOW_MS.often : isFrequent ? SLOW_MS.frequent : SLOW_MS.rare;
      const last = runs.findLast(({ durationMs }) => durationMs >= limit);
      if (!last || hook.entry.async || runs.length < MIN_RUNS) return [];
      if (Math.min(usual, medianTime(runs.slice(-LATEST_RUNS))) < limit) return [];
      const total = ` In ${plural(times, "run")} it outlasted the hooks beside it by ${formatDuration(waitedMs)} in all.`;
      const timed = runs.map((run) => ({
        ...run,
        weight: run.durationMs,
        text: `It took ${formatDuration(run.durationMs)}.`,
      }));
      return [
        {
          sessions: countSessions(runs),
          times: Math.max(times, runs.length),
          ...examplesOf(timed),
          ...(addsUp && { waitedMs, waste: { label: nameOfHook(hook) } }),
          ...aboutHook(hook),
          severity: isFrequent && usual >= SLOW_MS.frequent ? "warning" : "info",
          message: `${nameOfHook(hook)} keeps the agent waiting for about ${formatDuration(usual)}.`,
          evidence: `That is the median of ${plural(runs.length, "timed run")} ${inSessions(runs, history)}.${addsUp ? total : ""}`,
          fix: 'Have it look only at what changed, or narrow its matcher. If it never blocks, give it "async": true.',
          seenIn: seenIn(last),
        },
      ];
    }),
);
