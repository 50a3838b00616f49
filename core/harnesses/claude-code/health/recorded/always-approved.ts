import {
  across,
  countSessions,
  type Detection,
  inSessions,
  recordedCheck,
  recurrenceOf,
  seenIn,
} from "../../../../model/interfaces/check";
import type { Answer } from "../../../../model/session-use";
import { groupBy } from "../../../../util/collections";
import { plural } from "../../../../util/format";
import { denying, evaluate, readPermissions } from "../../permissions";
import { redLinesOf } from "../files/red-lines";

const LOCAL_SETTINGS = ".claude/settings.local.json";
const MIN_APPROVALS = 5;
const MIN_SESSIONS = 2;
const PLAIN_WORD = /^[\p{L}\p{N}_./:=@,+-]+$/u;
/** Whatever follows one of these is a further task, which could be any. */
const TAKES_TASKS = /^(make|just|task|rake|mvn|gradle|\.\/(gradlew|mvnw)) /;

/** The very command, if it was always the same. Otherwise the words that all of them start with. */
function narrowestRule([first, ...others]: Answer[]): string | undefined {
  if (!first) return undefined;
  const { tool, stem, words } = first;
  if (!words) return stem ? `${tool}(${stem})` : tool;
  const differs = words.findIndex(
    (word, index) => !PLAIN_WORD.test(word) || others.some((other) => other.words?.[index] !== word),
  );
  if (differs < 0 && others.every((other) => other.words?.length === words.length)) return `Bash(${words.join(" ")})`;
  if (TAKES_TASKS.test(stem)) return `Bash(${stem})`;
  return `Bash(${(differs < 0 ? words : words.slice(0, differs)).join(" ")} *)`;
}

export const alwaysApproved = recordedCheck(
  {
    name: "always-approved",
    title: "Prompt that is always approved",
    lacks: (_subject, { sessions }) =>
      sessions.some(({ answers }) => answers.some(({ approved }) => approved))
        ? undefined
        : "approvals at permission prompts, which `reins run` records",
    description: `A person approved the same kind of call at least ${MIN_APPROVALS} times in ${MIN_SESSIONS} or more sessions and never refused it, and today's settings would still ask. It offers the narrowest allow rule that lifts those prompts, and only for tests, builds, linters, formatters, \`git add\`, look-ups by \`gh\` or an MCP tool, web searches and public hosts. Prompts from ask rules, hooks and built-in checks do not count, and nothing is offered against a red line.`,
  },
  (subject, history) => {
    const { files, project, home } = subject;
    const path = `${project}/${LOCAL_SETTINGS}`;
    const permissions = readPermissions(files);
    const answers = across(history.sessions, (use) => use.answers);
    return [...groupBy(answers, ({ tool, stem }) => `${tool} ${stem}`.trim())].flatMap(([about, own]): Detection[] => {
      if (own.some(({ approved }) => !approved)) return [];
      const asked = own.filter(({ tool, approved }) => {
        const { verdict, by } = evaluate(tool, approved, permissions, { project, home });
        return verdict === "ask" && by === "default";
      });
      const rule = narrowestRule(asked);
      const snippet = JSON.stringify({ permissions: { allow: [rule] } });
      const offered = readPermissions([{ path, role: "settings", scope: "project", text: snippet }]).rules;
      const extended = { ...permissions, rules: [...permissions.rules, ...offered] };
      const lifted = asked.filter(
        ({ tool, approved }) => evaluate(tool, approved, extended, { project, home }).verdict === "allow",
      );
      const last = lifted.at(-1);
      if (!rule || !last || lifted.length < MIN_APPROVALS || countSessions(lifted) < MIN_SESSIONS) return [];
      const forbidden = denying(redLinesOf(files, subject).flatMap(({ rules }) => rules));
      if (evaluate(last.tool, last.approved, forbidden, { project, home }).verdict === "deny") return [];
      return [
        {
          severity: "info",
          path,
          about,
          message: `You always approve ${last.words ? `\`${last.stem}\`` : rule} when asked.`,
          evidence: `It was approved ${plural(lifted.length, "time")} ${inSessions(lifted, history)}, and never refused.`,
          fix: `Add ${rule} to permissions.allow.`,
          snippet,
          rules: { behavior: "allow", texts: [rule], file: LOCAL_SETTINGS },
          seenIn: seenIn(last),
          ...recurrenceOf(lifted, ({ tool, stem, words }) => words?.join(" ") ?? `${tool} ${stem}`.trim()),
        },
      ];
    });
  },
);
