import {
  across,
  type Check,
  type Detection,
  inSessions,
  isUntouchedSince,
  recordedCheck,
  recurrenceOf,
  type Seen,
  type Subject,
  seenIn,
  wasInPlace,
} from "../../../../model/interfaces/check";
import type { Breach } from "../../../../model/session-use";
import { relativeTo } from "../../../../util/format";
import { preview } from "../../../../util/text";
import { evaluate, isRestricted, readPermissions } from "../../permissions";
import { runsAtTool } from "../../permissions/rules";
import { permissionRulesOf, redLinesOf } from "../files/red-lines";
import { hookedChecks, isRuleHook } from "../instructions/hooked-checks";
import { guardedBans } from "../instructions/unenforced-red-line";
import { entryFingerprint, ownHooks } from "./hook-versions";

/** A hook is not run to see whether it would refuse the call. One that is new or changed may, so it gets its chance. */
function isGuardedNow({ tool, input, ban, use, at }: Seen<Breach>, subject: Subject): boolean {
  const { files, project, home } = subject;
  const permissions = readPermissions(files);
  return (
    isRestricted(evaluate(tool, input, permissions, { project, home })) ||
    permissions.rules.some(({ text, behavior }) => permissionRulesOf(ban).includes(text) && behavior !== "allow") ||
    hookedChecks(subject)
      .flatMap(permissionRulesOf)
      .some((rule) => permissionRulesOf(ban).includes(rule)) ||
    ownHooks(files)
      .filter((hook) => hook.event === "PreToolUse" && runsAtTool(hook, tool) && !isRuleHook(hook))
      .some(
        (hook) =>
          !wasInPlace(use, hook.settings, entryFingerprint(hook)) ||
          !hook.scripts.every((one) => isUntouchedSince(at, one)),
      )
  );
}

const check = recordedCheck(
  {
    name: "red-line-broken",
    title: "Broken red line",
    lacks: (subject, { sessions }) =>
      sessions.every(({ loaded }) => Object.keys(loaded).length === 0) && redLinesOf(subject.files, subject).length > 0
        ? "a session whose instructions are on record, which `reins run` gives"
        : undefined,
    description:
      'A call ran that a "never" in the instructions forbids, and that line was in the request that made the call. Calls that a person approved at a prompt do not count. It clears when the line is gone, when a deny or ask rule covers the call, or when a PreToolUse hook for its tool is added or changed.',
  },
  (subject, history) => {
    const breaches = across(history.sessions, (use) => use.breaches);
    const lines = redLinesOf(
      subject.files.filter(({ path }) => breaches.some((breach) => breach.path === path)),
      subject,
    );
    return lines.flatMap(({ path, line, text, rules }): Detection[] => {
      const own = breaches.filter(
        (one) =>
          one.path === path &&
          permissionRulesOf(one.ban).some((rule) => rules.includes(rule)) &&
          !isGuardedNow(one, subject),
      );
      const last = own.at(-1);
      if (!last) return [];
      return [
        {
          severity: "warning",
          path,
          line,
          about: rules.join(", "),
          message: `The agent broke this red line while it was in the window: ${preview(text, 120)}`,
          evidence: `That happened ${inSessions(own, history)}, last of all by ${last.tool}: ${relativeTo(subject.project, last.target)}`,
          fix: "Text did not stop it. Add the deny rule to .claude/settings.json, or reword the line if it forbids too much.",
          snippet: JSON.stringify({ permissions: { deny: rules } }),
          rules: { behavior: "deny", texts: rules },
          seenIn: seenIn(last),
          ...recurrenceOf(own, ({ tool, target }) => `${tool}: ${relativeTo(subject.project, target)}`),
        },
      ];
    });
  },
);

export const redLineBroken: Check = { ...check, settled: guardedBans };
