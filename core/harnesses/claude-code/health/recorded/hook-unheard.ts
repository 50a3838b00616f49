import {
  across,
  type Detection,
  inSessions,
  recordedCheck,
  recurrenceOf,
  seenIn,
} from "../../../../model/interfaces/check";
import { aboutHook, distinctHooks, isAsItWas, nameOfHook } from "./hook-versions";

export const hookUnheard = recordedCheck(
  {
    name: "hook-unheard",
    title: "Unheard hook",
    lacks: ({ files }, { sessions }) =>
      distinctHooks(files).length > 0 && !sessions.some(({ hasTranscript }) => hasTranscript)
        ? "transcripts, which `reins import` reads"
        : undefined,
    description:
      "At a tool call, a hook printed a warning or advice that the model never got. Progress messages, output for the user at the end of a turn and dismissed alerts do not count. It clears when the hook or its scripts change.",
  },
  ({ files }, history) =>
    distinctHooks(files).flatMap((hook): Detection[] => {
      const lost = across(history.sessions, ({ hooks }) =>
        hooks.flatMap((logged) => (logged.unheard && isAsItWas(hook, logged, logged.unheard.at) ? logged.unheard : [])),
      );
      const last = lost.at(-1);
      if (!last) return [];
      return [
        {
          ...aboutHook(hook),
          severity: "warning",
          message: `${nameOfHook(hook)} prints advice that the model never gets.`,
          evidence: `That happened ${inSessions(lost, history)}. It printed: ${last.text}`,
          fix: last.advice,
          snippet: JSON.stringify({ hookSpecificOutput: { hookEventName: hook.event, additionalContext: "…" } }),
          seenIn: seenIn(last),
          ...recurrenceOf(lost, ({ text }) => text),
        },
      ];
    }),
);
