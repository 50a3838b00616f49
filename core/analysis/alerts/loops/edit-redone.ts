import type { Alert } from "../../../model/alerts";
import type { Activity, Detector } from "../../../model/interfaces/detector";
import { callDetail } from "../../../session/details";
import { byShape } from "../../../session/fingerprints/shape";
import { append, groupBy } from "../../../util/collections";
import { preview } from "../../../util/text";
import { EXCERPT, fileName, loopAlert } from "./report";
import { type SegmentCall, segmentsOf } from "./segments";
import { learnedBetween, seriesIn } from "./series";

/** A line that is taken out and put in somewhere else was moved. */
function mayBeAtOnePlace({ input: { change: a } }: SegmentCall, { input: { change: b } }: SegmentCall): boolean {
  const agree = (side: "above" | "below"): boolean => !a?.[side] || !b?.[side] || a[side] === b[side];
  return a?.everywhere === b?.everywhere && agree("above") && agree("below");
}

/** For each change to one file, the times that it was made: first, and again after it had been undone. */
function remakes(edits: SegmentCall[]): SegmentCall[][] {
  // A change is known by the call that first made it.
  const firsts = new Map<string, SegmentCall[]>();
  const made = new Map<SegmentCall, SegmentCall[]>();
  const lastMade = new Map<SegmentCall, number>();
  const [removedAt, addedAt] = [new Map<string | undefined, number>(), new Map<string | undefined, number>()];
  let wholeText: string | undefined;
  for (const [position, step] of edits.entries()) {
    const { before = wholeText, after } = step.input.change ?? {};
    const alike = `${before}>${after}`;
    const change = firsts.get(alike)?.find((other) => mayBeAtOnePlace(other, step)) ?? step;
    if (change === step) append(firsts, alike, step);
    const last = lastMade.get(change);
    const wasUndone = last !== undefined && Math.min(removedAt.get(after) ?? 0, addedAt.get(before) ?? 0) > last;
    if (before !== after && (last === undefined || wasUndone)) append(made, change, step);
    lastMade.set(change, position);
    removedAt.set(before, position);
    addedAt.set(after, position);
    wholeText = step.input.kind === "write" ? after : undefined;
  }
  return [...made.values()];
}

function changeEvidence({ load }: Activity, { call }: SegmentCall): Alert["evidence"] {
  const { action } = callDetail(call, load);
  const shaped = action && byShape(action);
  if (shaped?.kind === "write") return [{ label: "Written again", text: preview(shaped.content, EXCERPT) }];
  const [edit] = shaped?.kind === "edit" ? shaped.edits : [];
  if (!edit) return [];
  return [
    { label: "From", text: preview(edit.before, EXCERPT) },
    { label: "To", text: preview(edit.after, EXCERPT) },
  ];
}

export const editRedone: Detector<"times" | "whileInvestigating"> = {
  family: "loop",
  kind: "edit-redone",
  title: "Edit undone and redone",
  description: "The agent makes a change to a file, undoes it, and makes it again.",
  thresholds: {
    times: {
      standard: 2,
      meaning: "Times that the change is made, with nothing learned and no check passed between them.",
    },
    whileInvestigating: {
      standard: 3,
      meaning: "Times that it is made even so. Taking a fix out once, to see a test fail, is good practice.",
    },
  },
  detect: (activity, { times, whileInvestigating }) =>
    segmentsOf(activity).flatMap((segment) => {
      let passes = 0;
      const passesBy = new Map(segment.steps.map((step) => [step, step.passed ? ++passes : passes]));
      const progressed = (previous: SegmentCall, next: SegmentCall): boolean =>
        passesBy.get(previous) !== passesBy.get(next) || learnedBetween(previous, next);
      return [...groupBy(segment.steps, ({ edited, subject }) => (edited ? subject : undefined)).values()]
        .flatMap(remakes)
        .flatMap((alike) => seriesIn(alike, { inARow: times, inAll: whileInvestigating, progressed }))
        .map((series) =>
          loopAlert(segment, series, {
            message: `The agent undid a change to ${fileName(activity, series.raisedAt.subject)} and made it again: the same edit, ${series.members.length} times.`,
            advice: "Interrupt it and say which version you want. Two demands may conflict, or the fault is elsewhere.",
            evidence: changeEvidence(activity, series.raisedAt),
          }),
        );
    }),
};
