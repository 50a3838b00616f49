// Where a session's time and money went.

import { type CostUse, type Share, TIME_USES, type TimeUse } from "../../model/outcome";
import type { Round } from "../../model/rounds";
import { isAutomatic, MAIN_THREAD, type Session } from "../../model/session";
import type { Stretch } from "../../model/team";
import { groupBy, indexAtTime, maxBy, sum } from "../../util/collections";
import { lanesOf, MAX_REQUEST_MS } from "../lanes";

/** Less is not worth a word. */
const LEAST_MS = 1000;

function totals<Use>(uses: readonly Use[], shares: Share<Use>[]): Share<Use>[] {
  const byUse = groupBy(shares, ({ use }) => use);
  return uses.map((use) => {
    const own = byUse.get(use) ?? [];
    return { use, amount: sum(own, ({ amount }) => amount), round: maxBy(own, ({ amount }) => amount)?.round };
  });
}

/** The hooks of one event run side by side. */
function hookTime({ hooks }: Round): number {
  const events = groupBy(hooks, ({ event, call }) => `${event}\0${call}`);
  return sum(events.values(), (runs) => maxBy(runs, (run) => run.durationMs ?? 0)?.durationMs ?? 0);
}

/** A round of no known length is dated by its response, and a turn's first was sent with the prompt. */
function firstRequests({ turns, rounds }: Session): Stretch[] {
  const firsts = new Map(rounds.toReversed().flatMap((round) => (round.kind === "main" ? [[round.turn, round]] : [])));
  return turns.flatMap(({ id, startedAt: from }) => {
    const round = firsts.get(id);
    const isOpen = round && round.durationMs === undefined && round.startedAt - from <= MAX_REQUEST_MS;
    return isOpen ? { doing: "model", from, to: round.startedAt, round: round.id } : [];
  });
}

export function timeSpent(session: Session): Share<TimeUse>[] {
  const { startedAt, endedAt, turns, rounds } = session;
  const asked = turns.filter((turn) => !isAutomatic(turn));
  const hooks = new Map(rounds.map((round) => [round.id, hookTime(round)]));
  const lane = lanesOf(session).find(({ thread }) => thread === MAIN_THREAD)?.stretches ?? [];
  const stretches = [...firstRequests(session), ...lane].sort((a, b) => a.from - b.from);
  const shares: Share<TimeUse>[] = [];
  let [now, last]: [number, string?] = [startedAt];
  /** Between two stretches ran the hooks of the rounds on either side, and then it waited for a prompt, if one came. */
  const idleUntil = (until: number, next?: string): void => {
    for (const round of [last, next].flatMap((id) => id ?? [])) {
      const amount = Math.min(hooks.get(round) ?? 0, Math.max(0, until - now));
      hooks.set(round, (hooks.get(round) ?? 0) - amount);
      shares.push({ use: "hooks", amount, round });
      now += amount;
    }
    const promptAt = asked[indexAtTime(asked, until, (turn) => turn.startedAt)]?.startedAt ?? -Infinity;
    if (promptAt > now && promptAt <= until) shares.push({ use: "person", amount: promptAt - now, round: last });
    now = Math.max(now, Math.min(promptAt, until));
    shares.push({ use: "other", amount: Math.max(0, until - now), round: last });
    now = Math.max(now, until);
  };
  for (const { doing, from, to, round } of stretches) {
    idleUntil(Math.min(from, endedAt), round);
    const amount = Math.max(0, Math.min(to, endedAt) - now);
    shares.push({ use: doing === "person" ? "approval" : doing, amount, round });
    [now, last] = [now + amount, round];
  }
  idleUntil(endedAt);
  return totals(TIME_USES, shares).filter(({ amount }) => amount >= LEAST_MS);
}

export function costSpent({ rounds }: Session): Share<CostUse>[] {
  const shares = rounds.map(
    ({ id, kind, cost }): Share<CostUse> => ({
      use: kind === "main" ? "main" : kind === "subagent" ? "subagents" : "side",
      amount: cost ?? 0,
      round: id,
    }),
  );
  return totals<CostUse>(["main", "subagents", "side"], shares).filter(({ amount }) => amount > 0);
}
