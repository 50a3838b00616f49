// Gathers a session's facts into its events again, for the replay.

import type { Claim, Signals } from "../../model/claims";
import type { Fact } from "../../model/facts";
import { type LoggedEvent, madeFrom } from "../../protocols/generic/logged-events";
import { groupBy } from "../../util/collections";
import { plural } from "../../util/format";
import { text } from "../../util/json";
import { Replay } from "./replay";
import { COPILOT } from "./rows";

/** A thread is named after the call that started it, which some of its events give and others only an agent's id. */
function eventsOf(facts: Fact[]): LoggedEvent[] {
  const events = [...groupBy(facts, ({ entry }) => entry).values()].flatMap(([head, ...own]) =>
    head?.type === "session" && head.signals ? [{ head, hints: head.signals, facts: own }] : [],
  );
  const threads = new Map<Signals[string], string | undefined>(
    events.flatMap(({ head: { thread }, hints: { agent } }) => (agent && agent !== thread ? [[agent, thread]] : [])),
  );
  return events.map((event) => {
    const thread = threads.get(event.head.thread);
    if (!thread) return event;
    return { ...event, head: { ...event.head, thread }, facts: event.facts.map((fact) => ({ ...fact, thread })) };
  });
}

/** Each type is counted, and marked where it first stands, which leads to its row. */
function unknownEvents(events: LoggedEvent[]): Fact[] {
  const byType = groupBy(events, ({ hints }) => (hints.isUnknown ? text(hints.event) : undefined));
  return [...byType].flatMap(([type, own]) => {
    const message = `${plural(own.length, "event")} of the unknown type ${type}: kept, but not read.`;
    const gap = {
      cause: "unreadable",
      channel: "transcript",
      count: own.length,
      message,
      certainty: "reported",
    } as const;
    const claims: Claim[] = [
      { type: "gap", gap },
      { type: "mark", mark: { kind: "notice", text: `Unknown event: ${type}` } },
    ];
    return own.slice(0, 1).flatMap(({ head }) => claims.map((claim) => madeFrom(head, claim)));
  });
}

export function relate(facts: Fact[]): Fact[] {
  const isLogged = ({ harness, entry }: Fact): boolean => harness === COPILOT && entry !== undefined;
  const events = eventsOf(facts.filter(isLogged));
  return [...new Replay().run(events), ...unknownEvents(events), ...facts.filter((fact) => !isLogged(fact))];
}

/** The latest event with the system prompt, which tells whether the next one has changed it. */
export function lasting(earlier: Fact[]): Fact[] {
  const latest = earlier.findLast((fact) => fact.type === "session" && fact.signals?.systemPrompt);
  return earlier.filter(({ entry }) => latest && entry === latest.entry);
}
