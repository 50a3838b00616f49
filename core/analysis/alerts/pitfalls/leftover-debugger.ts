import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { callDetail } from "../../../session/details";
import { breakpointsIn, byShape } from "../../../session/fingerprints/shape";
import { groupBy } from "../../../util/collections";
import { baseName } from "../../../util/text";
import { fileName } from "../loops/report";
import type { FinishedCall } from "../loops/segments";
import { segmentsOf } from "../loops/segments";

interface Leftover {
  added: FinishedCall;
  count: number;
}

const REWRITES = /\b(?:rm|mv|sed|perl|git (?:checkout|restore))\b/;
const RESTORES_ALL = /\bgit (?:stash|reset --hard|(?:checkout|restore) (?:-- )?\.(?:\s|$))/;

/** Keeps count of the breakpoints that the agent has put in each file. */
function follow(open: Map<string, Leftover>, step: FinishedCall): void {
  const { input, subject, edited, failed } = step;
  if (input.kind === "shell" && !failed) {
    for (const path of open.keys())
      if (RESTORES_ALL.test(subject) || (REWRITES.test(subject) && subject.includes(baseName(path)))) open.delete(path);
  }
  if (!edited) return;
  const known = open.get(subject);
  const count = (input.breakpoints ?? 0) + (input.kind === "write" ? 0 : (known?.count ?? 0));
  if (count <= 0) open.delete(subject);
  else if (known) known.count = count;
  else open.set(subject, { added: step, count });
}

function toAlert(
  activity: Activity,
  { call, round, subject }: FinishedCall,
  answer: Round,
  isStillThere: boolean,
): Detection {
  const { action } = callDetail(call, activity.load);
  const shaped = action && byShape(action);
  const texts = shaped?.kind === "edit" ? shaped.edits.map(({ after }) => after) : [];
  const [line = ""] = breakpointsIn(subject, shaped?.kind === "write" ? shaped.content : texts.join("\n"));
  return {
    key: `${round.id}:${call.id}`,
    level: isStillThere ? "alert" : "note",
    message: `The agent ended its turn with “${line}” left in ${fileName(activity, subject)}${isStillThere ? "" : ", and removed it later"}.`,
    advice: "Take the breakpoint out before you commit. A lint rule against it would stop the next one.",
    round: answer.id,
    rounds: [...new Set([round.id, answer.id])],
    calls: [call.id],
    evidence: [{ label: `Added to ${fileName(activity, subject)}`, text: line }],
  };
}

export const leftoverDebugger: Detector<never> = {
  family: "pitfall",
  kind: "leftover-debugger",
  title: "Breakpoint left in",
  description: "The agent put a breakpoint into source code and ended its turn without taking it out.",
  mayRetract: true,
  thresholds: {},
  detect(activity) {
    // Threads share their files, so one may clear up after another.
    const steps = groupBy(
      segmentsOf(activity).flatMap(({ steps }) => steps),
      ({ round }) => round,
    );
    const open = new Map<string, Leftover>();
    const left = new Map<Leftover, Round>();
    for (const round of activity.session.rounds) {
      for (const step of steps.get(round) ?? []) follow(open, step);
      if (round.kind !== "main" || round.end?.by !== "model" || round.end.overruledBy) continue;
      for (const leftover of open.values()) if (!left.has(leftover)) left.set(leftover, round);
    }
    return [...left].map(([leftover, answer]) =>
      toAlert(activity, leftover.added, answer, open.get(leftover.added.subject) === leftover),
    );
  },
};
