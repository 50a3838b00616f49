// Goes through a session's events in order, and gives their facts what only the events before them can tell.

import { opensTurn, type Signals } from "../../model/claims";
import { compactionStart } from "../../model/decisions";
import { type Entry, type Fact, type FactOf, factsOf, type Request } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { type LoggedEvent, madeFrom } from "../../protocols/generic/logged-events";
import { text } from "../../util/json";
import { Totals } from "./usage";

/** One agent's conversation as a chain of entries. An event's own `parentId` only names the event before it. */
class Window {
  /** All that were ever in it. */
  readonly entries: Entry[] = [];
  private system?: { entry: Entry; digest: Signals[string] };
  private messages: Entry[] = [];

  get length(): number {
    return this.messages.length;
  }

  add(entry: Entry): void {
    const chained = { ...entry, parent: (this.messages.at(-1) ?? this.system?.entry)?.entry };
    this.messages.push(chained);
    this.entries.push(chained);
  }

  /** The client logs its system prompt again for each prompt, and sends only the latest. */
  setSystem(entry: Entry, digest: Signals[string]): void {
    if (digest === this.system?.digest) return;
    this.system = { entry, digest };
    this.entries.push(entry);
    this.replace(0, undefined, entry.key);
  }

  /** Puts a summary in place of the first `count` messages. Earlier rounds keep their chain, so the rest are copied. */
  replace(count: number, summary: Entry | undefined, cause: string): void {
    const kept = this.messages.slice(count);
    this.messages = [];
    if (summary) this.add(summary);
    for (const [index, entry] of kept.entries())
      this.add({ ...entry, entry: `${cause}+${index}`, key: `${cause}+${index}`, message: undefined });
  }
}

interface Agent {
  window: Window;
  model?: string;
  /** When its next request can have gone out. */
  readyAt?: number;
  /** Its latest response, and the window's length after it. */
  last?: { request: Request; response: Signals[string]; length: number };
  isBusy?: boolean;
  /** A skill's text, which follows the result of the call that loaded it. */
  skills: Entry[];
  compaction?: { at?: number; length: number; trigger: Signals[string] };
  isTruncated?: boolean;
}

const MISSING = {
  tools:
    "Rebuilt from the session log, which lacks the tools and attachments, and in older versions the system prompt.",
  cut: " It does not say exactly which messages the client took out of the window.",
  summary: "The log does not hold the request for a summary.",
};
/** No person answers a request for permission faster. */
const REACTION_MS = 500;

export class Replay {
  private readonly facts: Fact[] = [];
  private readonly agents = new Map<string | undefined, Agent>();
  private readonly totals = new Totals();
  /** The calls that have no result yet, with their likeness once they have started. */
  private readonly open = new Map<string, Signals[string]>();
  private readonly userCalls = new Set<Signals[string]>();
  /** Hook runs and requests for permission, by their ids. */
  private readonly begun = new Map<Signals[string], { at?: number; call?: string }>();
  private mode: Signals[string];

  run(events: LoggedEvent[]): Fact[] {
    for (const event of events) {
      const agent = this.agents.get(event.head.thread) ?? { window: new Window(), skills: [] };
      this.agents.set(event.head.thread, agent);
      this.note(event, agent);
      // The model has no part in a command that the user runs.
      if (event.hints.call && this.userCalls.has(event.hints.call)) continue;
      for (const fact of event.facts) this.take(fact, event, agent);
    }
    const isOver = events.at(-1)?.hints.stops && events.at(-1)?.head.thread === MAIN_THREAD;
    const ends = isOver ? events.slice(-1).map(({ head }) => madeFrom(head, { type: "session", ended: true })) : [];
    return [...this.facts, ...ends, ...[...this.agents.values()].flatMap(({ window }) => window.entries)];
  }

  private note({ head: { at, key }, hints }: LoggedEvent, agent: Agent): void {
    const { event, trigger } = hints;
    const { window, last } = agent;
    agent.model = text(hints.model) ?? agent.model;
    this.mode = hints.mode ?? this.mode;
    if (hints.stops) agent.isBusy = false;
    if (hints.userCall) this.userCalls.add(hints.userCall);
    if (hints.isSkill) agent.skills.pop();
    if (last && hints.calledBy) last.request.model ??= text(hints.calledBy);
    if (last && hints.stopReason === "end_turn" && last.length === window.length)
      last.request.stopReason ??= "end_turn";
    if (event === "assistant.turn_start" || event === "subagent.started") agent.readyAt = at;
    if (event === "session.compaction_start") agent.compaction = { at, length: window.length, trigger };
    if (event === "session.truncation") agent.isTruncated = true;
    if (event === "session.context_cleared") window.replace(window.length, undefined, key);
    if (event === "hook.start")
      this.begun.set(hints.run, { at, call: text(hints.call) ?? this.callLike(hints.likeness) });
    if (event === "session.resume") {
      this.totals.restart();
      this.open.clear();
      this.mode = undefined;
    }
  }

  private callLike(likeness: Signals[string]): string | undefined {
    return likeness ? [...this.open].find(([, own]) => own === likeness)?.[0] : undefined;
  }

  private take(fact: Fact, event: LoggedEvent, agent: Agent): void {
    const { hints } = event;
    if (fact.type === "request") this.takeRequest(fact, event, agent);
    else if (fact.type === "entry") this.takeEntry(fact, hints, agent);
    else if (fact.type === "call") this.takeCall(fact, hints, agent);
    else if (fact.type === "output") this.facts.push({ ...fact, ids: this.idsOf(event, agent) });
    else if (fact.type === "prompt" && opensTurn(fact)) this.takePrompt(fact, hints, agent);
    else if (fact.type === "prompt" && hints.answers) this.takeReply(fact, this.begun.get(hints.answers)?.call);
    else if (fact.type === "gate" && fact.alias) this.takePermission(fact);
    else if (fact.type === "hook") {
      const { at, call } = this.begun.get(hints.run) ?? {};
      this.facts.push({ ...fact, call, durationMs: at && fact.at && fact.at - at });
    } else if (fact.type === "mark" && fact.mark.kind === "compaction") {
      this.facts.push({ ...fact, mark: { ...fact.mark, start: this.compactedBy(hints, agent) } });
      agent.compaction = undefined;
    } else this.facts.push(fact);
    if (fact.type === "result") this.open.delete(fact.call);
  }

  /** An answer may name only its request, which named the call. */
  private takeReply(fact: FactOf<"prompt">, call: string | undefined): void {
    this.facts.push(call ? { ...fact, call, midTurn: undefined } : fact);
  }

  private idsOf({ head, hints }: LoggedEvent, { last }: Agent): Request["ids"] {
    return hints.event === "assistant.message" && last ? last.request.ids : { message: head.entry };
  }

  private compactedBy(hints: Signals, { compaction }: Agent): Request["start"] {
    const trigger = hints.trigger ?? compaction?.trigger;
    return compactionStart(trigger && trigger !== "manual" ? "auto" : trigger);
  }

  private takeRequest(fact: Request, { hints, facts }: LoggedEvent, agent: Agent): void {
    if (fact.kind === "auxiliary") return void this.facts.push(...this.totals.settle(fact));
    const { window, last, compaction } = agent;
    const request = { ...fact, ids: { message: fact.entry }, model: fact.model ?? agent.model, endedAt: fact.at };
    if (fact.kind === "compaction") {
      const rebuilt = { missing: MISSING.summary, isWhole: false };
      Object.assign(request, { startedAt: compaction?.at, start: this.compactedBy(hints, agent), rebuilt });
      // It is written in the background, so what came after its start is not in it.
      window.replace(compaction?.length ?? window.length, factsOf(facts, "entry")[0], fact.key);
      agent.isTruncated = true;
    } else {
      agent.isBusy = fact.stopReason !== undefined;
      const isSame = hints.continues || (hints.response && hints.response === last?.response);
      if (isSame && last?.length === window.length) {
        const { usage = last.request.usage, stopReason = last.request.stopReason } = fact;
        return void Object.assign(last.request, { usage, stopReason, endedAt: fact.at });
      }
      for (const skill of agent.skills.splice(0)) window.add(skill);
      const rebuilt = { missing: MISSING.tools + (agent.isTruncated ? MISSING.cut : ""), isWhole: false };
      Object.assign(request, { startedAt: agent.readyAt, rebuilt });
      agent.last = { request, response: hints.response, length: window.length };
      agent.readyAt = undefined;
    }
    this.totals.add(request);
    this.facts.push(request);
  }

  private takeEntry(entry: Entry, { event, systemPrompt }: Signals, agent: Agent): void {
    const { window, last, skills } = agent;
    if (systemPrompt) window.setSystem(entry, systemPrompt);
    else if (event === "skill.invoked") skills.push(entry);
    else if (event === "assistant.message" && last) {
      window.add({ ...entry, message: last.request.ids.message });
      last.length = window.length;
    } else if (event !== "session.compaction_complete") {
      window.add(entry);
      agent.readyAt = entry.at;
    }
  }

  /** A call is logged with its response, and again when it starts. Older versions log no response of a subagent. */
  private takeCall(call: FactOf<"call">, { likeness }: Signals, { last }: Agent): void {
    const isRepeat = !call.ids && this.open.has(call.call);
    this.open.set(call.call, likeness);
    if (isRepeat) return;
    this.facts.push({ ...call, ids: call.ids && last?.request.ids });
    if (this.mode) this.facts.push(madeFrom(call, { type: "gate", call: call.call, signals: { mode: this.mode } }));
  }

  private takePrompt(fact: FactOf<"prompt">, { delivery }: Signals, { isBusy }: Agent): void {
    const steers = delivery ? delivery === "steering" : isBusy;
    this.facts.push(steers ? { ...fact, midTurn: "sent" } : fact);
  }

  private takePermission(gate: FactOf<"gate">): void {
    const { at = 0, call = gate.call } = this.begun.get(gate.alias) ?? gate;
    this.begun.set(gate.alias, { at, call });
    const waitedMs = gate.waits ? undefined : (gate.at ?? at) - at;
    const wasSlow = (waitedMs ?? 0) >= REACTION_MS || undefined;
    this.facts.push({ ...gate, call, waitedMs, signals: { ...gate.signals, wasSlow } });
  }
}
