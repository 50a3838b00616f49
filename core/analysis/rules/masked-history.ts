// History with its secrets masked before it is judged. Otherwise the count of a pattern would confirm a guess at one.

import type { RuleEvent } from "../../model/rules";
import { remembered } from "../../util/memo";
import type { PastSession, RuleHistory } from "./history";

type Mask = (text: string) => string;

function maskedEvent<Event extends RuleEvent>(event: Event, mask: Mask): Event {
  // A secret may span lines.
  const lines = (all: string[]): string[] => (all.length > 0 ? mask(all.join("\n")).split("\n") : []);
  switch (event.on) {
    case "run":
      return { ...event, commands: event.commands.map((own) => ({ ...own, words: own.words.map(mask) })) };
    case "read":
      return { ...event, path: mask(event.path) };
    case "edit": {
      const { path, change } = event;
      const file = change && { ...change.file, parts: change.file.parts.map(mask) };
      return { ...event, path: mask(path), change: change && { added: lines(change.added), file } };
    }
    case "end":
      return event;
    default:
      return { ...event, lines: lines(event.lines) };
  }
}

export function maskedHistory(history: RuleHistory, allowed: Set<string>): RuleHistory {
  const masked = (past: PastSession): PastSession => {
    const known = new Map<string, string>();
    const mask: Mask = (text) => remembered(known, text, () => history.mask(past.session, text));
    const rounds = past.rounds.map((round) => ({
      ...round,
      events: round.events.map((own) => maskedEvent(own, mask)),
    }));
    return { ...past, rounds, prompts: past.prompts.map(mask) };
  };
  return {
    ...history,
    sessions: history.sessions.filter(({ session }) => allowed.has(session)).map(masked),
    withTexts: (session, call, event) =>
      history
        .withTexts(session, call, event)
        .map((own) => (own === event ? own : maskedEvent(own, (text) => history.mask(session, text)))),
  };
}
