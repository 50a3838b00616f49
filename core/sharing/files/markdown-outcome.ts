// A session's outcome, with which its report opens.

import { senderOf } from "../../model/describe";
import type { SessionOutcome } from "../../model/outcome";
import {
  checkHistory,
  checkName,
  costShare,
  editsAfter,
  fileNote,
  INCIDENT_NAMES,
  timeShare,
} from "../../model/outcome-words";
import type { Session } from "../../model/session";
import { roundLabels } from "../../model/timeline";
import { inline, joined, type Paragraph } from "./markdown-text";

export function outcomeParagraphs(session: Session, outcome: SessionOutcome): Paragraph[] {
  const { asked, turns, files, commits, pulls, checks, incidents, time, cost } = outcome;
  const labels = roundLabels(session);
  const at = (...rounds: (string | undefined)[]): Paragraph => {
    const numbers = rounds.flatMap((id) => labels.get(id ?? "") || []);
    return numbers.length > 0 && `${numbers.length > 1 ? "rounds" : "round"} ${numbers.join(", ")}`;
  };
  const list = (title: string, rows: Paragraph[][]): Paragraph =>
    rows.length > 0 && `**${title}**\n\n${rows.map((row) => `- ${joined(row)}`).join("\n")}`;
  return [
    "## Outcome",
    asked && `**Asked:** ${inline(asked.text, 600)}`,
    list(
      "Turns",
      turns.map((turn) => [
        `From ${inline(senderOf(turn))}: ${inline(turn.prompt, 120)}`,
        turn.ending && `${turn.end}: ${inline(turn.ending, 120)}`,
        at(turn.round),
      ]),
    ),
    list(
      "Files",
      files.map((file) => [
        `File ${inline(file.path)}`,
        file.added + file.removed > 0 && `+${file.added} −${file.removed}`,
        fileNote(file),
        at(...file.rounds),
      ]),
    ),
    list("Commits and pull requests", [
      ...pulls.map(({ url, title, round }) => [`Pull request ${inline(url)}`, title && inline(title), at(round)]),
      ...commits.map(({ hash, subject, round }) => [
        `Commit ${hash ? inline(hash) : "with no hash on record"}`,
        subject && inline(subject),
        at(round),
      ]),
    ]),
    list(
      "Checks",
      checks.map((check) => [
        `Last **${check.verdict}**: ${inline(checkName(check))}`,
        at(check.round),
        checkHistory(check),
        editsAfter(check),
        check.unclear && `run again with no verdict in ${at(check.unclear)}`,
      ]),
    ),
    list(
      "Corrections, breaches and alerts",
      incidents.map(({ kind, text, times, round }) => [
        `${INCIDENT_NAMES[kind]}: ${inline(text)}`,
        times > 1 && `${times} times`,
        at(round),
      ]),
    ),
    time.length > 0 && `**Time:** ${joined(time.map(timeShare))}`,
    cost.length > 0 && `**Cost:** ${joined(cost.map((share) => costShare(share, session.counts)))}`,
  ];
}
