// Makes one account of each agent from its log, its telemetry and its requests.

import { type Fact, factsOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/vocabulary";
import { firstOf, groupBy, maxBy } from "../../util/collections";
import { number, text } from "../../util/json";
import { joinWire } from "./join-wire";
import type { LoggedEvent } from "./logged-event";
import { DSH } from "./names";
import { Replay } from "./replay";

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
