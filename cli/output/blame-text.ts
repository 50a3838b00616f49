import { describeStep, howKnown } from "../../core/analysis/blame/answer";
import type { Author, Blame, BlameStep, Target } from "../../core/analysis/blame/vocabulary";
import { formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { harmless, paint } from "./terminal";

const LATEST_STEPS = 5;

function targetLines({ text, commit, isUncommitted }: Target): string[] {
  const about = commit && [commit.hash.slice(0, 7), commit.at && formatDate(commit.at), commit.subject];
  const notes = [text?.trim(), about?.filter(Boolean).join("  "), isUncommitted && "Not committed yet"];
  return notes.flatMap((note) => (note ? `  ${paint("dim", harmless(preview(note)))}` : []));
}

function stepLines(step: BlameStep): string[] {
  return [
    `  > ${harmless(step.prompt || "(no prompt is on record)")}`,
    ...(step.steer ? [`  > during the turn: ${harmless(step.steer)}`] : []),
    paint("dim", `    ${harmless(describeStep(step))} · round ${harmless(step.round)}`),
  ];
}

export function blameLines({ answer, target, authors }: Blame, linkOf?: (author: Author) => string): string[] {
  const authorLines = (author: Author): string[] => {
    const { session, title, at, certainty, steps } = author;
    const hidden = steps.length - LATEST_STEPS;
    return [
      "",
      `${paint("bold", harmless(shortId(session)))}  ${formatDate(at)}  ${harmless(preview(title, 80))}`,
      paint("dim", `  ${certainty}: ${howKnown(author, target)}`),
      ...(hidden > 0 ? [`  … after ${plural(hidden, "earlier prompt")}`] : []),
      ...steps.slice(-LATEST_STEPS).flatMap(stepLines),
      ...(linkOf ? [`  ${linkOf(author)}`] : []),
    ];
  };
  return [harmless(answer), ...targetLines(target), ...authors.flatMap(authorLines)];
}
