// Walks two sessions round by round, and into the subagents that both started, until their calls differ.

import type { ToolCall } from "../../model/calls";
import type { Round } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import { roundLabels } from "../../model/timeline";
import { relativeTo } from "../../util/format";
import { type ComparedCall, comparedCalls, doSame, matchCalls } from "./calls";
import type { Subject } from "./subject";
import { type Actions, both, type ComparedRound, nameOf, otherThan, type Pair, SIDES, type Side } from "./vocabulary";

const ROUNDS_AHEAD = 20;

function endedOtherwise({ a, b }: Pair<ToolCall>): boolean {
  return a.outcome !== b.outcome || a.failed !== b.failed || Boolean(a.check && b.check && a.check !== b.check);
}

export function compareActions(subjects: Pair<Subject>): Actions {
  const labels = both(subjects, ({ session }) => roundLabels(session));
  const alike: Actions["alike"] = [];
  const gaps = new Set(
    SIDES.flatMap((side) => (subjects[side].session.gaps ?? []).map(({ message }) => `In ${nameOf(side)}: ${message}`)),
  );

  const walk = (threads: Pair<string>): Actions["parting"] => {
    // A request that failed, or still waits, did nothing.
    const lanes = both(subjects, ({ contexts }, side) =>
      contexts.lane(threads[side]).filter(({ state, toolCalls }) => state === "answered" || toolCalls.length > 0),
    );
    const empty = SIDES.filter((side) => lanes[side].length === 0).map(nameOf);
    if (empty.length > 0) {
      gaps.add(
        `${threads.a === MAIN_THREAD ? "No round" : "No subagent's round"} of ${empty.join(" or ")} is on record.`,
      );
      return null;
    }
    for (let index = 0; index < Math.max(lanes.a.length, lanes.b.length); index++) {
      const rounds = both(lanes, (lane) => lane[index]);
      const compared = both(rounds, (round, side) => (round ? comparedCalls(subjects[side], round) : []));
      const pairs = matchCalls(compared.a, compared.b);
      const shared = new Set<ComparedCall>([...pairs].flat());
      const isAlike = shared.size === compared.a.length + compared.b.length;
      const laterIn = (one: ComparedCall, side: Side): string | undefined => {
        const other = otherThan(side);
        const repeats = (round: Round): boolean =>
          comparedCalls(subjects[other], round).some((call) => doSame(one, call));
        const found = one.action && lanes[other].slice(index + 1, index + 1 + ROUNDS_AHEAD).find(repeats);
        return found && labels[other].get(found.id);
      };
      const shown = (round: Round, side: Side): ComparedRound => {
        const { turns, project } = subjects[side].session;
        const opensTurn = round.kind === "main" && lanes[side][index - 1]?.turn !== round.turn;
        return {
          id: round.id,
          label: labels[side].get(round.id) ?? "",
          prompt: opensTurn ? turns.find(({ id }) => id === round.turn)?.prompt : undefined,
          text: round.text,
          calls: compared[side].map((one) => {
            const { tool, target, outcome, failed, check, decision } = one.call;
            const [isShared, action] = [shared.has(one), isAlike ? undefined : one.action];
            const aim = subjects[side].placeless(relativeTo(project, target)).replaceAll("<project>", ".");
            return {
              tool,
              target: aim,
              outcome,
              failed,
              check,
              decision,
              isShared,
              action,
              patch: action && one.patch,
              laterIn: isShared ? undefined : laterIn(one, side),
            };
          }),
        };
      };
      for (const side of SIDES)
        if (compared[side].some(({ action }) => !action))
          gaps.add(`The input of some of ${nameOf(side)}'s calls is not on record, so only their tools are compared.`);
      const { a, b } = both(rounds, (round, side) => (round ? shown(round, side) : null));
      if (!a || !b || !isAlike) return { a, b };
      const calls = [...pairs].map(([left, right]) => ({ a: left.call, b: right.call }));
      const settled = calls.filter((pair) => SIDES.every((side) => pair[side].outcome !== "pending"));
      alike.push({ a, b, endedOtherwise: settled.some(endedOtherwise) });
      for (const pair of calls) {
        const parting = pair.a.thread && pair.b.thread && enter({ a: pair.a.thread, b: pair.b.thread });
        if (parting) return parting;
      }
    }
    return null;
  };
  const entered = new Set<string>();
  const enter = (threads: Pair<string>): Actions["parting"] =>
    entered.has(threads.a) || !entered.add(threads.a) ? null : walk(threads);

  const parting = enter({ a: MAIN_THREAD, b: MAIN_THREAD });
  return { alike, parting, gaps: [...gaps] };
}
