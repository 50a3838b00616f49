import {
  callStatus,
  channelName,
  DECIDER_NAMES,
  describeEnd,
  headline,
  isRoutine,
  ORIGIN_NAMES,
  placeOf,
  roundTitle,
} from "../../core/model/describe";
import { type ReplayStep, roundLabels, timelineOf } from "../../core/model/timeline";
import { describeUsage, isOutputOnly, windowTokens } from "../../core/model/usage";
import type { Alert, Mark, Session, ToolCall } from "../../core/model/vocabulary";
import { sharesOf } from "../../core/session/deciders/tally";
import { formatCost, formatDuration, formatTokens, plural, shortModel, shortTarget } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";

/** One line of recorded text. */
function shown(text: string, style?: Style): string {
  const line = harmless(preview(text, 160));
  return style ? paint(style, line) : line;
}

export function callLine(call: ToolCall, project: string | null): string {
  const status = callStatus(call);
  const { by, mechanism, rule, source, certainty } = call.decision;
  const cited = [
    rule ?? source?.hook,
    source?.path && placeOf(source, project),
    source && certainty === "inferred" && certainty,
  ]
    .filter(Boolean)
    .join(", ");
  const decider = isRoutine(call) && !rule ? "" : ` (${DECIDER_NAMES[by]}: ${cited || mechanism.replaceAll("_", " ")})`;
  const note = `${status ?? (decider ? "allowed" : "")}${decider}`;
  const duration = call.durationMs === undefined ? "" : formatDuration(call.durationMs);
  return [
    shown(`${call.parent ? "↳ " : ""}${call.tool}`, "bold"),
    shown(shortTarget(project, call.target)),
    shown(note, status ? "red" : "cyan"),
    shown(duration, "dim"),
  ]
    .filter(Boolean)
    .join("  ");
}

const markLine = (mark: Mark): string => shown(`· ${mark.kind === "steer" ? "You added: " : ""}${mark.text}`, "yellow");

function alertLine({ id, level, message }: Alert): string {
  return paint(level === "alert" ? "yellow" : "dim", harmless(`${level} ${id.slice(0, 8)}: ${preview(message, 300)}`));
}

function stepLines(step: ReplayStep, { project, alerts }: Session): string[] {
  if (step.kind === "turn") {
    const { origin, prompt, marks, end } = step.turn;
    const notes = [...marks.map(markLine), ...(end ? [shown(describeEnd(end), "cyan")] : [])];
    return [
      "",
      `${paint("bold", `${ORIGIN_NAMES[origin]} ›`)} ${shown(prompt)}`,
      ...notes.map((note) => `      ${note}`),
    ];
  }
  const indent = "    ".repeat(step.depth);
  if (step.kind === "thread")
    return [`${indent}  ${shown(`└ subagent ${step.thread.agent ?? ""} ${step.thread.description ?? ""}`, "magenta")}`];
  const { round, label } = step;
  const figures = [
    round.id,
    round.usage &&
      (isOutputOnly(round.usage) ? describeUsage(round.usage) : `${formatTokens(windowTokens(round.usage))} in`),
    round.durationMs && formatDuration(round.durationMs),
  ];
  const lines = [
    ...round.retries.map((retry) => shown(`Retried after: ${retry.error ?? retry.status}`, "yellow")),
    ...(roundTitle(round) ? [shown(roundTitle(round))] : []),
    ...(round.error && round.error !== roundTitle(round) ? [shown(round.error, "yellow")] : []),
    ...round.toolCalls.flatMap((call) => [
      callLine(call, project),
      ...(call.decision.doubt && call.decision.mechanism !== "unknown"
        ? [shown(`  ${call.decision.doubt}`, "dim")]
        : []),
    ]),
    ...alerts.filter((alert) => alert.round === round.id && !alert.silenced).map(alertLine),
    ...round.marks.map(markLine),
    ...(round.end ? [shown(describeEnd(round.end), "cyan")] : []),
  ];
  return [
    `${indent}${label.padStart(4)}  ${shown(figures.filter(Boolean).join(" · "), "dim")}`,
    ...lines.map((line) => `${indent}      ${line}`),
  ];
}

function gapLines(session: Session): string[] {
  const labels = roundLabels(session);
  return (session.gaps ?? []).map(({ message, after }) =>
    paint("yellow", harmless(`Gap${after ? ` after round ${labels.get(after)}` : ""}: ${message}`)),
  );
}

export function replayLines(session: Session, steps = timelineOf(session)): string[] {
  const { title, id, project, model, counts, cost, channels } = session;
  const facts = [
    id,
    project,
    model && shortModel(model),
    plural(counts.rounds, "round"),
    formatCost(cost, counts.unpriced),
    channels.map(channelName).join(", "),
  ];
  return [
    shown(title, "bold"),
    harmless(facts.filter(Boolean).join(" · ")),
    headline(session),
    ...gapLines(session),
    ...sharesOf(session).map(({ by, phrase }) => paint("dim", `${DECIDER_NAMES[by]} ${phrase}`)),
    ...steps.flatMap((step) => stepLines(step, session)),
  ];
}
