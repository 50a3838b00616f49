// A session's outcome as text that fits one screen. Each row starts with the number of its round.

import { senderOf } from "../../core/model/describe";
import type { CheckOutcome, FileOutcome, SessionOutcome, TurnOutcome } from "../../core/model/outcome";
import {
  checkName,
  costShare,
  cutTo,
  describeOutcome,
  editsAfter,
  fileNote,
  INCIDENT_NAMES,
  isMinorTurn,
  rowsWithin,
  timeShare,
} from "../../core/model/outcome-words";
import { isAutomatic, type Session } from "../../core/model/session";
import { roundLabels } from "../../core/model/timeline";
import { describeCost } from "../../core/model/usage";
import { sum } from "../../core/util/collections";
import { formatDate, formatDuration, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint, type Style } from "./terminal";

export interface Screen {
  rows: number;
  columns: number;
}

/** For a pipe or a model. */
export const USUAL_SCREEN: Screen = { rows: 40, columns: 120 };

const HEADING = 8;
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/u;

const widthOf = (text: string): number => sum(text, (character) => (WIDE.test(character) ? 2 : 1));

/** Recorded text on one line of so many columns. A path keeps its end. */
function fitted(recorded: string, columns: number, keepsEnd = false): string {
  const text = harmless(preview(recorded, 1000));
  if (widthOf(text) <= columns) return text;
  let room = columns - 1;
  const kept = (keepsEnd ? [...text].reverse() : [...text]).filter((character) => {
    room -= widthOf(character);
    return room >= 0;
  });
  return keepsEnd ? `…${kept.reverse().join("")}` : `${kept.join("")}…`;
}

interface Row {
  round?: string;
  /** It is given the columns that are left. */
  text(columns: number): string;
  style?: Style;
  isMinor?: boolean;
}

/** The note stays whole, and the name gives way to it. */
function noted(name: string, note: string, columns: number, keepsEnd?: boolean): string {
  const end = note && `  ${fitted(note, Math.floor(columns * 0.6))}`;
  return fitted(name, columns - widthOf(end), keepsEnd) + end;
}

function turnRow(turn: TurnOutcome): Row {
  const { prompt, end, ending, round } = turn;
  const sender = isAutomatic(turn) ? `${senderOf(turn)}: ` : "";
  return {
    round,
    isMinor: isMinorTurn(turn),
    style: end === "answered" ? undefined : end === "no_request" ? "dim" : "yellow",
    text(columns) {
      const asked = fitted(sender + prompt, ending ? Math.max(columns / 2, columns - widthOf(ending) - 3) : columns);
      return ending ? `${asked} → ${fitted(ending, columns - widthOf(asked) - 3)}` : asked;
    },
  };
}

function fileRow(file: FileOutcome): Row {
  const { path, added, removed, rounds } = file;
  const notes = [
    added + removed > 0 && `+${added} −${removed}`,
    fileNote(file),
    rounds.length > 1 && plural(rounds.length, "round"),
  ];
  return { round: rounds.at(-1), text: (columns) => noted(path, notes.filter(Boolean).join(" · "), columns, true) };
}

function checkRow(check: CheckOutcome): Row {
  const { round, verdict, unclear } = check;
  const note = [editsAfter(check), unclear && "run again with no verdict"].filter(Boolean).join(" · ");
  return {
    round,
    style: verdict === "failed" ? "red" : undefined,
    text: (columns) => noted(`${verdict}: ${checkName(check)}`, note && `(${note})`, columns),
  };
}

/** Phrases on as few lines as hold them. */
function flowed(phrases: string[], columns: number, gap: string): string[] {
  const lines: string[] = [];
  for (const phrase of phrases) {
    const joined = `${lines.at(-1)}${gap}${phrase}`;
    if (lines.length > 0 && joined.length <= columns) lines[lines.length - 1] = joined;
    else lines.push(phrase);
  }
  return lines;
}

function headed(heading: string, lines: string[]): string[] {
  return lines.map((line, index) => paint("bold", (index === 0 ? heading : "").padEnd(HEADING)) + line);
}

export function outcomeLines(session: Session, outcome: SessionOutcome, { rows, columns }: Screen): string[] {
  const { id, title, branch, startedAt, endedAt, counts } = session;
  const labels = roundLabels(session);
  const said =
    (text: string): Row["text"] =>
    (room) =>
      fitted(text, room);
  const lists = Object.entries<Row[]>({
    Turns: outcome.turns.map(turnRow),
    Files: outcome.files.map(fileRow),
    Git: [
      ...outcome.pulls.map(({ url, title = "", round }) => ({ round, text: said(`${url} ${title}`) })),
      ...outcome.commits.map(({ hash, subject = "", round }) => ({
        round,
        text: said(`${hash?.slice(0, 7) ?? "(no hash)"} ${subject}`),
      })),
    ],
    Checks: outcome.checks.map(checkRow),
    Trouble: outcome.incidents.map(({ kind, text, times, round }) => ({
      round,
      style: "yellow",
      text: (room) =>
        noted(kind === "alert" ? `${INCIDENT_NAMES[kind]}: ${text}` : text, times > 1 ? `(${times} times)` : "", room),
    })),
  });
  const facts = [
    shortId(id),
    formatDate(startedAt),
    formatDuration(endedAt - startedAt),
    plural(counts.rounds, "round"),
    describeCost(session),
    branch,
  ];
  const head = [
    paint("bold", fitted(title, columns)),
    paint("dim", fitted(facts.filter(Boolean).join(" · "), columns)),
    ...flowed(describeOutcome(outcome).split(" "), columns, " "),
    "",
    ...headed("Asked", outcome.asked ? [fitted(outcome.asked.text, columns - HEADING)] : []),
  ];
  const costs = outcome.cost.map((share) => costShare(share, counts));
  const foot = [
    ...headed("Time", flowed(outcome.time.map(timeShare), columns - HEADING, " · ")),
    ...headed("Cost", costs.length > 1 ? flowed(costs, columns - HEADING, " · ") : []),
  ];
  const room = rowsWithin(
    rows - head.length - foot.length,
    lists.map(([, own]) => own.length),
  );
  const labelOf = ({ round }: Row): string => (labels.get(round ?? "") ? `#${labels.get(round ?? "")}` : "");
  const indent = lists.flatMap(([, own]) => own).reduce((most, row) => Math.max(most, labelOf(row).length), 0);
  const lineOf = (row: Row | number): string => {
    if (typeof row === "number") return paint("dim", `${" ".repeat(indent)} … ${row} more`);
    const text = row.text(columns - HEADING - indent - 1);
    return `${paint("dim", labelOf(row).padStart(indent))} ${row.style ? paint(row.style, text) : text}`;
  };
  return [
    ...head,
    ...lists.flatMap(([name, own], index) =>
      headed(
        name,
        cutTo(own, room[index] ?? 0, name === "Turns" ? (row) => row.isMinor === true : undefined).map(lineOf),
      ),
    ),
    ...foot,
  ];
}
