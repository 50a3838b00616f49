import { z } from "zod";
import type { ToolCall } from "../../../../core/model/calls";
import { DECIDER_NAMES, describeEnd } from "../../../../core/model/decision-words";
import { modNotes } from "../../../../core/model/describe";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "../../../../core/model/hook-runs";
import { isRoutine } from "../../../../core/model/notable";
import type { Round } from "../../../../core/model/rounds";
import type { Turn } from "../../../../core/model/session";
import type { Source } from "../../../../core/model/sources";
import { placeOf } from "../../../../core/model/sources";
import { timelineOf } from "../../../../core/model/timeline";
import { sharesOf } from "../../../../core/session/deciders/tally";
import { preview } from "../../../../core/util/text";
import { callLine } from "../../../output/replay-text";
import { defineTool, SESSION } from "./tool";

/** The command alone does not say whose hook it is. */
function hookAt(source: Source, project: string | null): string | undefined {
  return source.path ? `${source.hook} in ${placeOf(source, project)}` : source.hook;
}

function callLines(call: ToolCall, project: string | null, all: boolean): string[] {
  const { detail, asked, doubt, sandbox, candidates, overrode, said } = call.decision;
  const wentAhead = call.outcome === "pending" || (call.outcome === "ran" && isRoutine(call));
  if (!all && wentAhead && !sandbox && !said && modNotes(call).length === 0) return [];
  const perhaps = candidates?.map((source) => hookAt(source, project)).join(", or ");
  const ignored = overrode?.map(({ rule, source }) => `${rule} in ${placeOf(source, project)}`).join(", ");
  const notes = [
    detail,
    said && `The user said: “${said}”`,
    perhaps && `Perhaps ${perhaps}.`,
    asked,
    ...modNotes(call).map((note) => `(${note})`),
    ignored && `It also matched ${ignored}.`,
    sandbox,
    doubt,
  ]
    .filter(Boolean)
    .join(" ");
  return [`${callLine(call, project)}${notes && `\n    ${preview(notes, 800)}`}`];
}

function otherLines({ hooks, end }: Round | Turn, project: string | null): string[] {
  const isOrdinary = !end || (!end.overruledBy && ["end_turn", "unknown"].includes(end.mechanism));
  const { source, detail } = end?.overruledBy ?? end ?? {};
  return [
    ...hooks
      .filter(hookWentWrong)
      .map(({ event, command = "", outcome }) => preview(`${event} hook ${HOOK_OUTCOME_NAMES[outcome]} ${command}`)),
    ...(isOrdinary
      ? []
      : [preview([describeEnd(end), source && hookAt(source, project), detail].filter(Boolean).join(": "), 500)]),
  ];
}

export const decisions = defineTool({
  name: "decisions",
  title: "See who decided",
  description:
    "Says who stopped or approved a session's tool calls: the permission rule with its file and line, the hook, the mode or a person. Use it when a call was denied and you need to tell the user why.",
  input: z.object({
    session: SESSION,
    all: z.boolean().optional().describe("Also list the calls that a rule or the mode simply allowed"),
  }),
  answer({ session: prefix, all = false }, scope) {
    const { session } = scope.session(prefix);
    const lines = timelineOf(session)
      .toReversed()
      .flatMap((step) => {
        if (step.kind === "thread") return [];
        if (step.kind === "turn") return otherLines(step.turn, session.project).map((line) => `At a prompt: ${line}`);
        const calls = step.round.toolCalls.flatMap((call) => callLines(call, session.project, all));
        return [...calls, ...otherLines(step.round, session.project)].map(
          (line) => `Round ${step.label || step.id}: ${line}`,
        );
      });
    return {
      lines: [
        `Session ${session.id}`,
        ...sharesOf(session).map(({ by, phrase }) => `${DECIDER_NAMES[by]} ${phrase}`),
        "",
        ...(lines.length > 0 ? ["The latest first:", ...lines] : ["Nothing was stopped, and nobody was asked."]),
      ],
      hint: all ? undefined : "Pass all: true for the routine calls too.",
    };
  },
});
