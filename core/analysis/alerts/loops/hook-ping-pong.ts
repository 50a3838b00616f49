import { hookOutput } from "../../../model/facts";
import type { HookRun } from "../../../model/hook-runs";
import type { Activity, Detection, Detector } from "../../../model/interfaces/detector";
import { plainText, steadyFailure } from "../../../session/fingerprints/steady-text";
import { groupBy } from "../../../util/collections";
import { preview } from "../../../util/text";
import { EXCERPT, fileName, loopAlert } from "./report";
import { type Position, type Segment, segmentsOf } from "./segments";
import { movedBetween, type Patience, type Series, seriesIn } from "./series";

const GAP = 8;

interface Objection extends Position {
  /** Left out where the channel shows only that the agent was sent back. */
  hook?: HookRun;
  /** What the call was aimed at. Left out where the hook objected to the agent's stopping. */
  subject?: string;
}

/** A hook that denies a call is left to the detector of denials. */
function objectionsIn({ positions, steps }: Segment): Objection[] {
  const byCall = new Map(steps.map((step) => [step.call.id, step]));
  return positions.flatMap((position): Objection[] => {
    const { hooks, end, turn, toolCalls, marks } = position.round;
    const blocking = hooks.filter((hook) => hook.outcome === "blocked" && !hook.leads);
    const goesOn = end?.by === "model" && marks.length === 0 && positions[position.index + 1]?.round.turn === turn;
    if (blocking.length === 0) return goesOn && turn && toolCalls.length === 0 ? [position] : [];
    return blocking.flatMap((hook) => {
      if (hook.call === undefined) return { ...position, hook };
      const step = byCall.get(hook.call);
      return step && !step.denied ? { ...position, hook, subject: step.subject } : [];
    });
  });
}

function complaintOf({ load }: Activity, { hook }: Objection): string {
  const output = hook && hookOutput(hook, load);
  return plainText(output?.stderr || output?.stdout || "");
}

function likeComplaints(activity: Activity, all: Objection[], patience: Patience<Objection>): Series<Objection>[] {
  const inARow = Math.min(patience.inARow, patience.inAll ?? patience.inARow);
  // What a hook said is read only where it objected often enough.
  return (
    seriesIn(all, { ...patience, inARow, progressed: () => false })
      .flatMap(({ members }) => [...groupBy(members, (one) => steadyFailure(complaintOf(activity, one))).values()])
      .flatMap((alike) => seriesIn(alike, patience))
      // With no hook on record, one answer repeated is better told as the same words.
      .filter(
        ({ members, raisedAt }) => raisedAt.hook || members.some(({ round }) => round.text !== raisedAt.round.text),
      )
  );
}

function toAlert(activity: Activity, segment: Segment, series: Series<Objection>, isReworded = false): Detection {
  const { hook, subject, round } = series.raisedAt;
  const name = hook?.command ? `The hook “${preview(hook.command, 80)}”` : "A hook";
  const times = `${series.members.length} times`;
  const complaint = preview(complaintOf(activity, series.raisedAt), EXCERPT);
  return loopAlert(segment, series, {
    message: !hook
      ? `The agent tried to finish ${times} and was sent back to work each time.`
      : subject === undefined
        ? `${name} sent the agent back to work ${times}${isReworded ? ", and it did nothing new in between" : " with the same complaint"}.`
        : `${name} made the same complaint about ${fileName(activity, subject)} ${times}.`,
    advice:
      subject === undefined
        ? "Do what the hook asks or tell the agent how, and make the hook let go once it has blocked."
        : "Check that the hook's demand can be met, and make its message say how to meet it.",
    evidence: [complaint ? { label: "The hook said", text: complaint } : { label: "The agent said", text: round.text }],
    source: hook && { kind: "hook", hook: hook.command },
  });
}

export const hookPingPong: Detector<"afterCalls" | "atStop" | "inAnyWords" | "whileInvestigating"> = {
  family: "loop",
  kind: "hook-ping-pong",
  title: "Ping-pong with a hook",
  description: "A hook keeps making the same complaint about a file, or keeps sending the agent back when it stops.",
  thresholds: {
    afterCalls: { standard: 4, meaning: "Like complaints about one file, with nothing new learned between them." },
    atStop: { standard: 3, meaning: "Like refusals to let the agent stop, with nothing new learned between them." },
    inAnyWords: { standard: 5, meaning: "Refusals to let it stop, in any words, with nothing new done between them." },
    whileInvestigating: { standard: 8, meaning: "Like complaints, even though the agent learns other things." },
  },
  detect: (activity, { afterCalls, atStop, inAnyWords, whileInvestigating }) =>
    segmentsOf(activity).flatMap((segment) =>
      [...groupBy(objectionsIn(segment), ({ hook, subject }) => `${hook?.command}\0${subject}`).values()].flatMap(
        (all) => {
          const isAtStop = all[0]?.subject === undefined;
          const patience = { inARow: isAtStop ? atStop : afterCalls, inAll: whileInvestigating, gap: GAP };
          const reworded =
            isAtStop && all[0]?.hook ? seriesIn(all, { inARow: inAnyWords, gap: GAP, progressed: movedBetween }) : [];
          return [
            ...likeComplaints(activity, all, patience).map((series) => toAlert(activity, segment, series)),
            ...reworded.map((series) => toAlert(activity, segment, series, true)),
          ];
        },
      ),
    ),
};
