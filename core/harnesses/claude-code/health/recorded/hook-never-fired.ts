import {
  countSessions,
  type Detection,
  ENOUGH_SESSIONS,
  type History,
  inSessions,
  recordedCheck,
  seenIn,
  tooFew,
  wasInPlace,
} from "../../../../model/interfaces/check";
import type { SessionUse } from "../../../../model/session-use";
import { isInstalled } from "../../../../model/snapshots";
import { isInFrontMatter } from "../../common/hooks";
import { runsAtTool } from "../../permissions/rules";
import { aboutHook, entryFingerprint, isLoggedAs, nameOfHook, type OwnHook, ownHooks } from "./hook-versions";

const MIN_PASSED_OVER = 3;
const AT_TOOLS = /^(PreToolUse|PostToolUse|PostToolUseFailure|PermissionRequest)$/;

/** At the end of a turn the client lists every command that it waited for, even a silent one. */
function passedOver(hook: OwnHook, sessions: SessionUse[], history: History): Detection[] {
  if (hook.event !== "Stop" || hook.entry.type !== "command" || hook.entry.async || hook.entry.asyncRewake) return [];
  const listings = sessions.flatMap((use) => {
    const runs = use.hooks.flatMap(({ event, runs }) => (event === "Stop" ? runs : []));
    const listed = runs.findLast(({ outcome, exitCode }) => outcome === "passed" && exitCode === undefined);
    return listed ? [{ ...listed, use }] : [];
  });
  const last = listings.at(-1);
  if (!last || countSessions(listings) < MIN_PASSED_OVER) return [];
  return [
    {
      ...aboutHook(hook),
      severity: "warning",
      message: `${nameOfHook(hook)} never runs.`,
      evidence: `The client listed the Stop hooks that it ran ${inSessions(listings, history)}, and this was not among them.`,
      fix: hook.condition
        ? 'Take out its "if", which holds only at tool calls.'
        : "See whether /hooks lists it. The client may be skipping this settings file.",
      seenIn: seenIn(last),
    },
  ];
}

/** The user's own hooks may be for tools that only other projects use. */
function unmatched(hook: OwnHook, sessions: SessionUse[], history: History): Detection[] {
  if (!AT_TOOLS.test(hook.event) || hook.settings.scope !== "project" || (hook.matcher ?? "*") === "*") return [];
  const working = sessions.filter(({ tools }) => tools.length > 0);
  const hadCall = history.sessions.some(({ tools }) => tools.some((tool) => runsAtTool(hook, tool)));
  if (hadCall || countSessions(working) < ENOUGH_SESSIONS) return [];
  return [
    {
      ...aboutHook(hook),
      severity: "info",
      message: `${nameOfHook(hook)} has had no call to run at.`,
      evidence: `No tool that fits its matcher, ${hook.matcher}, was called ${inSessions(working, history)}.`,
      fix: "Check the matcher against the names of the tools, or take the hook out if the tool is gone.",
    },
  ];
}

export const hookNeverFired = recordedCheck(
  {
    name: "hook-never-fired",
    title: "Hook that never fired",
    lacks: ({ files }, { sessions }) => {
      const hooks = ownHooks(files);
      const had = sessions.filter((use) =>
        hooks.some((hook) => wasInPlace(use, hook.settings, entryFingerprint(hook))),
      );
      return hooks.length > 0
        ? tooFew(ENOUGH_SESSIONS, had, "sessions that are known to have had today's hooks")
        : undefined;
    },
    description: `No call fitted the matcher of a project's hook in ${ENOUGH_SESSIONS} or more sessions with tool calls, or a Stop hook was missing from the client's list of those that it ran in ${MIN_PASSED_OVER} or more. Only sessions that had the hook count. A hook that passes in silence is not logged, so its absence from the logs alone is never reported.`,
  },
  ({ files }, history) =>
    ownHooks(files).flatMap((hook) => {
      if (isInFrontMatter(hook) || isInstalled(hook.settings)) return [];
      const sessions = history.sessions.filter((use) => wasInPlace(use, hook.settings, entryFingerprint(hook)));
      const hasRun = sessions.some(({ hooks }) => hooks.some((logged) => isLoggedAs(hook, logged)));
      return [...(hasRun ? [] : passedOver(hook, sessions, history)), ...unmatched(hook, sessions, history)];
    }),
);
