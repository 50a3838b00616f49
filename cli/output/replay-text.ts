import type { Alert } from "../../core/model/alerts";
import type { ToolCall } from "../../core/model/calls";
import { brokenDenial } from "../../core/model/calls";
import { channelName } from "../../core/model/channels";
import { DECIDER_NAMES, describeEnd } from "../../core/model/decision-words";
import {
  CORRECTS,
  callStatus,
  describeRounds,
  describeWait,
  markLabel,
  modNotes,
  REWOUND,
  roleOf,
  roundTitle,
  senderOf,
  threadName,
} from "../../core/model/describe";
import { hookOutput, type LoadFact, loadAs } from "../../core/model/facts";
import { headline } from "../../core/model/headline";
import type { HookRun } from "../../core/model/hook-runs";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "../../core/model/hook-runs";
import { isRoutine } from "../../core/model/notable";
import type { Mark } from "../../core/model/rounds";
import { describeBreach } from "../../core/model/rules";
import type { Session } from "../../core/model/session";
import { placeOf } from "../../core/model/sources";
import { type ReplayStep, roundLabels, timelineOf } from "../../core/model/timeline";
import { describeCost, describeUsage, isOutputOnly, windowTokens } from "../../core/model/usage";
import { sharesOf } from "../../core/session/deciders/tally";
import { callDetail, turnDetail } from "../../core/session/details";
import { formatDuration, formatTokens, shortModel, shortTarget } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { sessionDriftLines } from "./drift-text";
import { laneLines } from "./lanes-text";
import { harmless, paint, type Style } from "./terminal";

/** One line of recorded text. */
function shown(text: string, style?: Style): string {
  const line = harmless(preview(text, 160));
  return style ? paint(style, line) : line;
}

/** All of a recorded text. A bar marks its further lines, so that none of them can pass for a line of the replay. */
function inFull(label: string, text: string, style?: Style): string[] {
  const [first = "", ...rest] = harmless(text).trimEnd().split("\n");
  const painted = (line: string): string => (style ? paint(style, line) : line);
  return [`${label} ${painted(first)}`, ...rest.map((line) => `  ${paint("dim", "│")} ${painted(line)}`.trimEnd())];
}

export function callLine(call: ToolCall, project: string | null): string {
  const status = callStatus(call);
  const { by, mechanism, rule, source, certainty } = call.decision;
  const cited = [
    rule ?? source?.hook ?? (mechanism === "setting" && source && mechanism),
    source?.path && placeOf(source, project),
    source && certainty === "inferred" && certainty,
  ]
    .filter(Boolean)
    .join(", ");
  const how = mechanism === "no_approver" && cited && "no approver, asked by ";
  const decider =
    isRoutine(call) && !rule ? "" : ` (${DECIDER_NAMES[by]}: ${how || ""}${cited || mechanism.replaceAll("_", " ")})`;
  const note = `${status ?? (decider ? "allowed" : "")}${decider}`;
  const duration = call.durationMs === undefined ? "" : formatDuration(call.durationMs);
  return [
    shown(`${call.parent ? "↳ " : ""}${call.tool}`, "bold"),
    shown(shortTarget(project, call.target)),
    shown(note, status ? "red" : "cyan"),
    shown(describeWait(call) ?? "", "dim"),
    shown(duration, "dim"),
  ]
    .filter(Boolean)
    .join("  ");
}

function markLines(mark: Mark): string[] {
  const [label, text] = [markLabel(mark), mark.text];
  return label ? inFull(shown(`· ${label}:`, "yellow"), text) : [shown(`· ${text}`, "yellow")];
}

/** What the model was told of a hook's refusal. Not every kind of hook has its reason logged elsewhere. */
function reasonLines(call: ToolCall, load: LoadFact): string[] {
  const isStopped = call.outcome === "denied" || call.outcome === "never_ran";
  const reason = isStopped && ["hook", "mod"].includes(call.decision.mechanism) && callDetail(call, load).result;
  return reason ? [`  ${shown(reason, "dim")}`] : [];
}

function modLines(call: ToolCall, project: string | null, load: LoadFact): string[] {
  const denial = brokenDenial(call);
  const executed = call.inputBy && loadAs(load, "call", call.refs.rewrittenInput)?.target;
  const own = call.resultBy && loadAs(load, "result", call.refs.ownOutput)?.content;
  return [
    denial && shown(`over the deny rule ${denial.rule}, ${placeOf(denial.source, project)}`, "yellow"),
    ...modNotes(call).map((note) => shown(note, "yellow")),
    executed && shown(`It ran as: ${shortTarget(project, executed)}`, "dim"),
    own && shown(`The tool's own result: ${own}`, "dim"),
  ].flatMap((line) => (line ? `  ${line}` : []));
}

/** A hook that stopped a call is named in that call's line. */
function hookLines(hooks: HookRun[], load: LoadFact): string[] {
  return hooks
    .filter((run) => hookWentWrong(run) && !(run.outcome === "blocked" && run.call && !run.followsCall))
    .flatMap((run) => {
      const { stdout, stderr } = hookOutput(run, load);
      const name = `${run.event} hook ${HOOK_OUTCOME_NAMES[run.outcome]}${run.command ? `: ${run.command}` : ""}`;
      return [shown(name, "yellow"), ...(stderr || stdout ? [`  ${shown(stderr || stdout, "dim")}`] : [])];
    });
}

function alertLine({ id, level, message }: Alert): string {
  return paint(level === "alert" ? "yellow" : "dim", harmless(`${level} ${id.slice(0, 8)}: ${preview(message, 300)}`));
}

function stepLines(step: ReplayStep, { project, alerts }: Session, load: LoadFact): string[] {
  if (step.kind === "turn") {
    const { origin, prompt, marks, hooks, end, rewound, corrects } = step.turn;
    const label = shown(`${senderOf(step.turn)} ›`, "bold");
    const notes = [
      ...(rewound ? [shown(REWOUND, "yellow")] : []),
      ...(corrects ? [shown(CORRECTS, "yellow")] : []),
      ...marks.flatMap(markLines),
      ...hookLines(hooks, load),
      ...(end ? [shown(describeEnd(end), "cyan")] : []),
    ];
    return [
      "",
      ...(origin === "task" ? [`${label} ${shown(prompt)}`] : inFull(label, turnDetail(step.turn, load).prompt)),
      ...notes.map((note) => `      ${note}`),
    ];
  }
  const indent = "    ".repeat(step.depth);
  if (step.kind === "thread") {
    const { thread } = step;
    return [
      `${indent}  ${shown(`└ ${roleOf(thread)} ${threadName(thread) ?? ""} ${thread.description ?? ""}`, "magenta")}`,
    ];
  }
  const { round, label } = step;
  const figures = [
    round.id,
    round.usage &&
      (isOutputOnly(round.usage)
        ? describeUsage(round.usage, round.undercounted)
        : `${formatTokens(windowTokens(round.usage))} in`),
    round.durationMs && formatDuration(round.durationMs),
  ];
  const lines = [
    ...hookLines(
      round.hooks.filter(({ leads }) => leads),
      load,
    ),
    ...round.retries.map((retry) => shown(`Retried after: ${retry.error ?? retry.status}`, "yellow")),
    ...(roundTitle(round) ? [shown(roundTitle(round))] : []),
    ...(round.error && round.error !== roundTitle(round) ? [shown(round.error, "yellow")] : []),
    ...round.toolCalls.flatMap((call) => [
      callLine(call, project),
      ...(call.decision.doubt && call.decision.mechanism !== "unknown"
        ? [shown(`  ${call.decision.doubt}`, "dim")]
        : []),
      ...reasonLines(call, load),
      ...modLines(call, project, load),
      ...(call.decision.said ? inFull(paint("yellow", "  You said:"), call.decision.said) : []),
    ]),
    ...hookLines(
      round.hooks.filter(({ leads }) => !leads),
      load,
    ),
    ...(round.breaches ?? []).flatMap((breach) =>
      breach.isRepeat ? [] : shown(`${describeBreach(breach)}. ${breach.text}`, "yellow"),
    ),
    ...alerts.filter((alert) => alert.round === round.id && !alert.silenced).map(alertLine),
    ...round.marks.filter(({ kind }) => kind !== "message").flatMap(markLines),
    ...(round.end ? [shown(describeEnd(round.end), "cyan")] : []),
    ...round.marks.filter(({ kind }) => kind === "message").flatMap(markLines),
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

export function replayLines(session: Session, load: LoadFact, steps = timelineOf(session)): string[] {
  const { title, id, project, branch, model, channels } = session;
  const facts = [
    id,
    project,
    branch && `branch ${branch}`,
    model && shortModel(model),
    describeRounds(session.rounds),
    describeCost(session),
    channels.map(channelName).join(", "),
  ];
  return [
    shown(title, "bold"),
    harmless(facts.filter(Boolean).join(" · ")),
    headline(session),
    ...gapLines(session),
    ...sessionDriftLines(session),
    ...sharesOf(session).map(({ by, phrase }) => paint("dim", `${DECIDER_NAMES[by]} ${phrase}`)),
    ...laneLines(session),
    ...steps.flatMap((step) => stepLines(step, session, load)),
  ];
}
