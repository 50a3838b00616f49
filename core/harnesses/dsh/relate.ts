// Makes one account of each agent from its log, its telemetry and its requests.

import type { RequestIds } from "../../model/claims";
import { type Fact, factsOf, type Request } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import type { LoggedEvent } from "../../protocols/generic/logged-events";
import { firstOf, groupBy, indexAtTime, maxBy } from "../../util/collections";
import { number, text } from "../../util/json";
import { DSH } from "./names";
import { Replay } from "./replay";

/** How far the log's times may be from the proxy's. Usage that is the same allows for more. */
const SLACK_MS = 50;
const SLACK_WITH_USAGE_MS = 60_000;

const laneOf = ({ thread, kind }: Request): string => `${thread}:${kind}`;
const usageOf = (request: Request): string | undefined =>
  request.usage && `${laneOf(request)}:${Object.entries(request.usage).sort()}`;
const distance = (logged: Request, { startedAt = 0 }: Request): number =>
  Math.max(0, (logged.startedAt ?? 0) - startedAt, startedAt - (logged.endedAt ?? 0));

/** The proxy's ids, by the name that the replay gave a request. */
function matches(logged: Request[], seen: Request[]): Map<string | undefined, RequestIds> {
  const found = new Map<string | undefined, RequestIds>();
  const taken = new Set<Request>();
  const match = (request: Request, candidates: Request[], slack: number): void => {
    const next = indexAtTime(candidates, request.startedAt ?? 0, ({ startedAt = 0 }) => startedAt);
    const free = candidates
      .slice(Math.max(0, next - 3), next + 5)
      .filter((other) => !taken.has(other) && distance(request, other) <= slack);
    const nearest = maxBy(free, (other) => -distance(request, other));
    if (!nearest || found.has(request.ids.message)) return;
    taken.add(nearest);
    found.set(request.ids.message, nearest.ids);
  };
  const [byUsage, byLane] = [groupBy(seen, usageOf), groupBy(seen, laneOf)];
  for (const request of logged) match(request, byUsage.get(usageOf(request) ?? "") ?? [], SLACK_WITH_USAGE_MS);
  for (const request of logged) match(request, byLane.get(laneOf(request)) ?? [], SLACK_MS);
  // The log may be from a container or a machine with another clock.
  for (const request of logged) match(request, byUsage.get(usageOf(request) ?? "") ?? [], Number.POSITIVE_INFINITY);
  return found;
}

function joinWire(logged: Fact[], others: Fact[]): Fact[] {
  const seen = factsOf(others, "request").filter(({ channel }) => channel === "wire");
  const ids = matches(factsOf(logged, "request"), seen);
  // What a hook or a plugin adds after a call's result has no mark on the wire, but starts no turn.
  const answering = new Set(factsOf(others, "result").map(({ ref }) => ref[0]));
  return [
    ...logged.map((fact) =>
      "ids" in fact && fact.ids ? { ...fact, ids: ids.get(fact.ids.message) ?? fact.ids } : fact,
    ),
    ...others.map((fact) =>
      fact.type === "request" && answering.has(fact.ref[0]) ? { ...fact, opens: undefined } : fact,
    ),
  ];
}

const seqOf = ({ hints }: LoggedEvent): number => number(hints.seq) ?? 0;

function eventsOf(facts: Fact[]): LoggedEvent[] {
  return [...groupBy(facts, (fact) => fact.entry).values()]
    .flatMap((own) => {
      const head = factsOf(own, "session").find(({ signals }) => signals?.event);
      return head ? [{ head, hints: head.signals ?? {}, facts: own.filter((fact) => fact !== head) }] : [];
    })
    .sort((a, b) => seqOf(a) - seqOf(b));
}

/** Rounds and turns are put in order by time, and many events share a millisecond. */
function withDistinctTimes(events: LoggedEvent[], thread: string): LoggedEvent[] {
  let at = 0;
  return events.map(({ head, hints, facts }) => {
    at = hints.event === "session" ? 0 : Math.max(head.at ?? events[0]?.head.at ?? 0, at + 1);
    const dated = (fact: Fact): Fact => ({ ...fact, at, thread });
    return { head: dated(head), hints, facts: facts.map(dated) };
  });
}

function replayed(events: LoggedEvent[], thread: string, folder: string | undefined): Fact[] {
  const seed = firstOf(events, ({ hints }) => number(hints.seed)) ?? 0;
  const inherited = events.findLastIndex((event) => event.hints.isInherited || seqOf(event) < seed) + 1;
  // The header is the session's own, whatever it inherits.
  const about = thread === MAIN_THREAD && events[0]?.hints.event === "session" ? events[0].facts : [];
  return [...about, ...new Replay(thread, folder).run(withDistinctTimes(events, thread), inherited)];
}

/** A log may be on record in several formats, as copies and as telemetry. Their events are numbered differently. */
function bestOf(copies: LoggedEvent[][]): LoggedEvent[] {
  const format = ([first]: LoggedEvent[]): number => number(first?.hints.format) ?? -1;
  const latest = Math.max(...copies.map(format));
  const current = copies.filter((copy) => format(copy) === latest);
  return maxBy(current, (copy) => copy.length) ?? [];
}

export function relate(facts: Fact[]): Fact[] {
  const session = facts[0]?.session;
  const threadOf = (id: string | undefined): string => (id === undefined || id === session ? MAIN_THREAD : id);
  const isEvent = (fact: Fact): boolean => fact.harness === DSH && fact.channel !== "wire";
  const copies = [...groupBy(facts.filter(isEvent), (fact) => fact.keptAs ?? fact.session).values()].map(eventsOf);
  const byThread = groupBy(copies, ([first]) =>
    threadOf(first?.head.channel === "otel" ? first.head.keptAs : text(first?.hints.id)),
  );
  const logged = [...byThread].flatMap(([thread, own]) => {
    const about = factsOf(
      own.flatMap((events) => events.flatMap((event) => event.facts)),
      "session",
    );
    const mirrored = about.filter((fact) => fact.channel === "otel" && fact.version);
    const folder = firstOf(about, (fact) => fact.project);
    return [...replayed(bestOf(own), thread, folder), ...mirrored];
  });
  // A request that named no session is kept under a name that is no agent's.
  const others = facts
    .filter((fact) => !isEvent(fact))
    .map((fact) => (fact.keptAs && byThread.has(fact.keptAs) ? { ...fact, thread: fact.keptAs } : fact));
  return joinWire(logged, others);
}
