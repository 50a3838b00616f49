// Each agent's time in a session: when it worked, what it waited for, and what it cost.

import type { ToolCall } from "../model/calls";
import { roleOf, threadName } from "../model/describe";
import { inAgentLoop, type Round } from "../model/rounds";
import { MAIN_THREAD, type Session, type Thread } from "../model/session";
import type { Interval, Lane, Occupation, Stretch } from "../model/team";
import { totalsOfRounds } from "../session/assemble/totals";
import { groupBy, sum } from "../util/collections";
import { formatCost, formatDuration, plural } from "../util/format";

/** After a longer silence, the agent had stopped and was resumed. */
export const MAX_REQUEST_MS = 10 * 60_000;

export const isWork = ({ doing }: Pick<Stretch, "doing">): boolean => doing === "model" || doing === "tools";

export function timeIn({ stretches }: Lane, ...kinds: Occupation[]): number {
  return sum(stretches, ({ doing, from, to }) => (kinds.includes(doing) ? to - from : 0));
}

/** Intervals that overlap, or lie no further apart than `slack`, become one. */
export function merged(intervals: Interval[], slack = 0): Interval[] {
  const joined: Interval[] = [];
  for (const { from, to } of intervals.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to + slack) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** Only a call's length is on record, so a round's calls are laid out from its response on, the waits first. */
function stretchesOf(rounds: Round[], awaitsAgent: (call: ToolCall) => boolean): Stretch[] {
  let resultsAt = -Infinity;
  return rounds.flatMap(({ id, startedAt, durationMs, toolCalls }, index) => {
    const longest = (calls: ToolCall[]): number => Math.max(0, ...calls.map((call) => call.durationMs ?? 0));
    const answeredAt = startedAt + (durationMs ?? 0);
    const allowedAt = answeredAt + sum(toolCalls, ({ waitedMs = 0 }) => waitedMs);
    // A round of no known length is dated by its response, and was sent when the results before it came.
    const sentAt = durationMs === undefined && startedAt - resultsAt <= MAX_REQUEST_MS ? resultsAt : startedAt;
    const isTimed = toolCalls.length > 0 && toolCalls.every((call) => call.durationMs !== undefined);
    resultsAt = isTimed ? allowedAt + longest(toolCalls) : -Infinity;
    const own: Stretch[] = [
      { doing: "model", from: sentAt, to: answeredAt, round: id },
      { doing: "person", from: answeredAt, to: allowedAt, round: id },
      {
        doing: "tools",
        from: allowedAt,
        to: allowedAt + longest(toolCalls.filter((call) => !awaitsAgent(call))),
        round: id,
      },
    ];
    const limit = rounds[index + 1]?.startedAt ?? Infinity;
    return own.map((stretch) => ({ ...stretch, to: Math.min(stretch.to, limit) })).filter(({ from, to }) => to > from);
  });
}

/** Where a lane is idle while its own agents are busy, it waits for them. */
function withWaits(own: Stretch[], children: Stretch[]): Stretch[] {
  const busy = merged(children, 1000);
  let first = 0;
  return own.flatMap((stretch, index) => {
    const [from, to] = [stretch.to, own[index + 1]?.from ?? Infinity];
    while ((busy[first]?.to ?? Infinity) <= from) first++;
    const waits: Stretch[] = [];
    for (let at = first, other = busy[at]; other && other.from < to && from < to; other = busy[++at])
      waits.push({ ...stretch, doing: "agents", from: Math.max(from, other.from), to: Math.min(to, other.to) });
    return [stretch, ...waits];
  });
}

function laneName(thread: Thread): string {
  return thread.role === "workflow"
    ? `workflow ${threadName(thread) ?? ""}`.trim()
    : (threadName(thread) ?? roleOf(thread));
}

type Recorded = Pick<Session, "id" | "rounds" | "threads" | "teammate">;

/** The main thread first. `apart` are the lanes of its teammates that are other sessions. */
export function lanesOf(session: Recorded, apart: Lane[] = []): Lane[] {
  const byThread = groupBy(session.rounds, ({ thread }) => thread);
  const started = groupBy(session.threads, ({ parentCall }) => parentCall);
  const threads = new Map(session.threads.map((thread) => [thread.id, thread]));
  const starters = new Set(
    session.rounds.flatMap(({ toolCalls }) => toolCalls.flatMap(({ id, tool }) => (started.has(id) ? tool : []))),
  );
  // The tool that starts an agent also resumes it, and another waits for it by its id.
  const awaitsAgent = ({ tool, target }: ToolCall): boolean => starters.has(tool) || threads.has(target);
  const lanes = [MAIN_THREAD, ...threads.keys()].flatMap((id): Lane[] => {
    const [thread, all = []] = [threads.get(id), byThread.get(id)];
    const rounds = all.filter(inAgentLoop);
    if (rounds.length === 0) return [];
    const timed = all.filter(({ kind }) => kind !== "auxiliary");
    const { cost, counts } = totalsOfRounds(all);
    return [
      {
        session: session.id,
        thread: id,
        name: thread ? laneName(thread) : (session.teammate?.name ?? "main"),
        description: thread?.description,
        rounds: rounds.length,
        cost: all.some(({ usage }) => usage) ? cost : null,
        isLowerBound: counts.unpriced + counts.undercounted > 0,
        stretches: stretchesOf(timed, awaitsAgent),
      },
    ];
  });
  const stretches = new Map(lanes.map((lane) => [lane.thread, lane.stretches]));
  const waiting = lanes.map((lane) => {
    const calls = (byThread.get(lane.thread) ?? []).flatMap(({ toolCalls }) => toolCalls);
    const children = calls.flatMap(({ id }) => started.get(id) ?? []).flatMap(({ id }) => stretches.get(id) ?? []);
    const others = lane.thread === MAIN_THREAD ? apart.flatMap((other) => other.stretches) : [];
    return { ...lane, stretches: withWaits(lane.stretches, [...children, ...others]) };
  });
  return [...waiting, ...apart];
}

export const workOf = (lanes: Lane[]): Stretch[] => lanes.flatMap(({ stretches }) => stretches.filter(isWork));
export const lengthOf = (intervals: Interval[]): number => sum(intervals, ({ from, to }) => to - from);

/** The most agents that worked at one moment. */
function mostAtOnce(lanes: Lane[]): number {
  const changes = lanes
    .flatMap(({ stretches }) => merged(stretches.filter(isWork), 1000))
    .flatMap(({ from, to }) => [
      { at: from, by: 1 },
      { at: to, by: -1 },
    ]);
  let [now, most] = [0, 0];
  for (const { by } of changes.sort((a, b) => a.at - b.at || a.by - b.by)) {
    now += by;
    most = Math.max(most, now);
  }
  return most;
}

export function describeLanes(lanes: Lane[]): string {
  const work = workOf(lanes);
  const length = (intervals: Interval[]): string => formatDuration(lengthOf(intervals));
  const costOf = (own: Lane[]): string =>
    formatCost(
      own.every(({ cost }) => cost === null) ? null : sum(own, ({ cost }) => cost ?? 0),
      own.filter(({ isLowerBound, cost }) => isLowerBound || cost === null).length,
    );
  const most = mostAtOnce(lanes);
  const timed = `${plural(lanes.length, "agent")}${most > 1 ? `, up to ${most} at once,` : ""} did ${length(work)} of work in ${length(merged(work))}.`;
  if (lanes.every(({ cost }) => cost === null)) return timed;
  return `${timed} Together they cost ${costOf(lanes)}, and the main thread alone ${costOf(lanes.slice(0, 1))}.`;
}

/** Empty unless agents worked side by side, or as a team. */
export function parallelLanes(session: Session): Lane[] {
  const apart = session.team?.lanes ?? [];
  if (session.threads.length + apart.length === 0) return [];
  const lanes = lanesOf(session, apart);
  const isTeam = apart.length > 0 || session.threads.some(({ role }) => role === "teammate" || role === "workflow");
  const work = workOf(lanes);
  const overlap = lengthOf(work) - lengthOf(merged(work));
  // One agent's end and the next one's start may be dated a moment apart.
  return work.length > 0 && (isTeam || overlap > Math.min(1000, lengthOf(work) / 100)) ? lanes : [];
}
