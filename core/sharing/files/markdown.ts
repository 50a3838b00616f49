// A session as a report: its outcome and what stands out first, then each round.

import { diffLines } from "diff";
import { type Hunk, inputText, isNewFile } from "../../model/actions";
import { isOpen } from "../../model/alerts";
import type { ToolCall } from "../../model/calls";
import { channelName } from "../../model/channels";
import { DECIDER_NAMES, describeEnd } from "../../model/decision-words";
import { callStatus, markLabel, modNotes, senderOf } from "../../model/describe";
import { signEffect, signFound } from "../../model/drift";
import type { LoadFact } from "../../model/facts";
import { hookOutput } from "../../model/facts";
import { headline } from "../../model/headline";
import type { HookRun } from "../../model/hook-runs";
import { HOOK_OUTCOME_NAMES, hookWentWrong } from "../../model/hook-runs";
import { isRoutine } from "../../model/notable";
import type { SessionOutcome } from "../../model/outcome";
import { describeOutcome } from "../../model/outcome-words";
import type { Mark } from "../../model/rounds";
import type { Session } from "../../model/session";
import { placeOf } from "../../model/sources";
import type { ReplayStep } from "../../model/timeline";
import { roundLabels, timelineOf } from "../../model/timeline";
import { describeCost, describeUsage } from "../../model/usage";
import { type CallDetail, roundDetail, turnDetail } from "../../session/details";
import { formatDuration, plural, relativeTo } from "../../util/format";
import { outcomeParagraphs } from "./markdown-outcome";
import { block, inline, joined, type Paragraph } from "./markdown-text";

function markParagraphs(mark: Mark): string[] {
  const label = markLabel(mark)?.replace(/^You/, "The user");
  return label ? [`${inline(label)}:`, block(mark.text)] : [`Note: ${inline(mark.text)}`];
}

function diffOf({ before, after }: { before: string; after: string }): string {
  return diffLines(`${before}\n`, `${after}\n`)
    .map(({ added, removed, value }) => value.replace(/[^\n]*\n/g, `${added ? "+" : removed ? "-" : " "}$&`))
    .join("");
}

function hunkText({ oldStart, newStart, lines }: Hunk): string {
  const count = (sign: string): number => lines.filter((line) => line[0] === " " || line[0] === sign).length;
  return [`@@ -${oldStart},${count("-")} +${newStart},${count("+")} @@`, ...lines].join("\n");
}

/** Nothing where the call's heading says it all. */
function inputBlock({ action, input, patch }: CallDetail, target: string): Paragraph {
  if (patch?.length && !isNewFile(patch)) return block(patch.map(hunkText).join("\n"), "diff");
  if (action?.kind === "edit") return block(action.edits.map(diffOf).join("\n"), "diff");
  if (action?.kind === "write") return block(action.content);
  if (action?.kind === "shell") return action.command !== target && block(action.command, "sh");
  return action?.kind !== "read" && input !== null && block(inputText(input));
}

function callParagraphs(call: ToolCall, detail: CallDetail | undefined, project: string | null): Paragraph[] {
  const { by, mechanism, rule, source, certainty, said } = call.decision;
  const status = callStatus(call);
  const cited = [rule ?? source?.hook ?? mechanism.replaceAll("_", " "), source?.path && placeOf(source, project)];
  const reason = joined([...cited.map((part) => part && inline(part)), certainty], ", ");
  const decider = (rule || !isRoutine(call)) && `${DECIDER_NAMES[by]}: ${reason}`;
  return [
    joined([
      `Call ${inline(call.tool)} ${inline(relativeTo(project, call.target))}`,
      status && `**${status}**`,
      decider,
      ...modNotes(call).map(inline),
    ]),
    detail?.action?.kind === "edit" &&
      detail.action.edits.some((edit) => edit.everywhere) &&
      "Replaces every occurrence.",
    detail && inputBlock(detail, call.target),
    detail?.result?.trim() && block(detail.result),
    ...(said ? ["The user said:", block(said)] : []),
  ];
}

function hookParagraphs(run: HookRun, load: LoadFact): Paragraph[] {
  if (run.outcome !== "blocked" && !hookWentWrong(run)) return [];
  const { stdout, stderr } = hookOutput(run, load);
  const output = joined([stdout, stderr], "\n").trim();
  const name = joined([inline(run.event), run.command && inline(run.command)], " ");
  return [`Hook ${name} · **${HOOK_OUTCOME_NAMES[run.outcome]}**`, output && block(output)];
}

function stepParagraphs(step: ReplayStep, { project }: Session, load: LoadFact): Paragraph[] {
  if (step.kind === "thread")
    return [`### Subagent ${inline(joined([step.thread.agent, step.thread.description], ": ") || step.id)}`];
  const { hooks, marks, end } = step.kind === "turn" ? step.turn : step.round;
  const after = [
    ...hooks.flatMap((run) => hookParagraphs(run, load)),
    ...marks.flatMap(markParagraphs),
    end && `End: ${inline(describeEnd(end))}`,
  ];
  if (step.kind === "turn")
    return [
      `## ${inline(senderOf(step.turn))}${step.turn.rewound ? " (rewound)" : ""}`,
      block(turnDetail(step.turn, load).prompt),
      ...after,
    ];
  const { round, label } = step;
  const { output, calls } = roundDetail(round, load);
  const name = label ? `Round ${label}` : round.kind === "compaction" ? "Compaction" : "Side request";
  return [
    joined([`### ${name}`, inline(round.id), round.usage && describeUsage(round.usage, round.undercounted)]),
    ...round.retries.map(({ error, status }) => `Retried after ${inline(error ?? String(status))}`),
    ...output.map(({ type, text }) => type === "text" && text.trim() && block(text)),
    round.error && `**Failed:** ${inline(round.error)}`,
    ...round.toolCalls.flatMap((call, index) => callParagraphs(call, calls[index], project)),
    ...after,
  ];
}

export function writeMarkdown(session: Session, load: LoadFact, note: string, outcome: SessionOutcome): string {
  const { title, id, harness, version, model, project, startedAt, endedAt, counts, usage, channels } = session;
  const labels = roundLabels(session);
  const facts = [
    `Session: ${inline(id)}`,
    `Client: ${inline(joined([harness, version], " "))}`,
    model && `Model: ${inline(model)}`,
    project && `Project: ${inline(project)}`,
    `Started: ${new Date(startedAt).toISOString().slice(0, 16).replace("T", " ")} UTC, for ${formatDuration(endedAt - startedAt)}`,
    `Used: ${joined([plural(counts.rounds, "round"), describeUsage(usage, counts.undercounted), describeCost(session)])}`,
    `Recorded by: ${channels.map(channelName).join(", ")}`,
    ...(session.gaps ?? []).map(({ message }) => `Gap: ${inline(message)}`),
    ...(session.drift?.signs ?? []).map((sign) => `Not understood: ${inline(signFound(sign))}. ${signEffect(sign)}`),
  ];
  const alerts = session.alerts
    .filter(isOpen)
    .flatMap(({ round, message, advice, evidence }) => [
      `${labels.get(round) ? `Round ${labels.get(round)}` : "A side request"}: ${inline(message, 600)}`,
      block(joined([...evidence.map(({ label, text }) => `${label}: ${text}`), advice], "\n")),
    ]);
  const paragraphs = [
    `# ${inline(title)}`,
    `${describeOutcome(outcome)} ${headline(session)}`,
    joined(
      facts.map((fact) => fact && `- ${fact}`),
      "\n",
    ),
    `> ${note}`,
    ...outcomeParagraphs(session, outcome),
    alerts.length > 0 && "## Alerts",
    ...alerts,
    ...timelineOf(session).flatMap((step) => stepParagraphs(step, session, load)),
  ];
  return `${joined(paragraphs, "\n\n")}\n`;
}
