// Goes through one agent's events in order, and gives their facts what only the events before them can tell.

import type { RequestIds, Signals } from "../../model/claims";
import type { Decision } from "../../model/decisions";
import { type Entry, type Fact, type FactOf, factsOf } from "../../model/facts";
import { MAIN_THREAD } from "../../model/session";
import { type LoggedEvent, madeFrom } from "../../protocols/generic/logged-events";
import { digest } from "../../util/digest";
import { text } from "../../util/json";
import { resolveFrom } from "../../util/recorded-paths";
import { Gates } from "./gates";

// The messages that the model is sent. Most events add one; a compaction or a new system prompt replaces a range.

class Surface {
  /** Each follows the one before it in some request. */
  readonly entries: Entry[] = [];
  private header: Entry[] = [];
  private readonly nodes: { seq: unknown; entry: Entry }[] = [];
  /** How many nodes are in the current chain. Undefined where it must be made anew. */
  private chained?: number;

  setHeader(entries: Entry[]): void {
    this.header = entries;
    this.chained = undefined;
  }

  /** `from` and `to` are the numbers of the first and the last event that it replaces. */
  put(seq: unknown, entry: Entry, from?: unknown, to?: unknown): void {
    const [first = -1, last = -1] = from ? [from, to].map((end) => this.nodes.findIndex(({ seq }) => seq === end)) : [];
    if (first < 0 || last < first) this.nodes.push({ seq, entry });
    else {
      this.nodes.splice(first, last - first + 1, { seq, entry });
      this.chained = undefined;
    }
  }

  /** Adds a response after all that its request held. Returns the id of its entry. */
  respond(seq: unknown, response: Entry, message: string): string {
    const unchained = this.nodes.slice(this.chained).map(({ entry }) => entry);
    let parent = this.chained === undefined ? undefined : this.entries.at(-1)?.entry;
    for (const entry of this.chained === undefined ? [...this.header, ...unchained] : unchained)
      parent = this.link(entry, parent);
    this.chained = this.nodes.push({ seq, entry: response });
    return this.link({ ...response, message }, parent);
  }

  private link(entry: Entry, parent: string | undefined): string {
    const id = `${entry.key}:${this.entries.length}`;
    this.entries.push({ ...entry, key: id, entry: id, parent });
    return id;
  }
}

const REBUILT = {
  transcript: { missing: "Rebuilt from the session log, and not checked against the request.", isWhole: true },
  otel: { missing: "Rebuilt from telemetry, which does not say what a compaction took out.", isWhole: false },
  compaction: { missing: "The log does not hold the request for a summary. The proxy would show it.", isWhole: false },
};
const AUTOMATIC: Decision = { by: "rule", mechanism: "auto_compact", certainty: "reported" };
const MANUAL: Decision = { by: "human", mechanism: "slash_command", certainty: "inferred" };
/** After each of these a request may go out. */
const LEADS_REQUEST = /^(?:step\/start|user\/message|system\/message|request\/header|llm\/retry-started|compaction\/)/;

export class Replay {
  private readonly facts: Fact[] = [];
  private readonly surface = new Surface();
  private readonly gates = new Gates();
  /** The latest value of each hint. */
  private readonly state: Signals = {};
  private readyAt?: number;
  private step = "";
  private ids: RequestIds = {};
  /** A turn whose prompt is not settled yet, with the messages that could be it. */
  private opening?: { at?: number; prompts: FactOf<"prompt">[] };
  private queued?: FactOf<"prompt">;

  constructor(
    private readonly thread: string,
    private readonly folder: string | undefined,
  ) {}

  /** The first `inherited` events were copied from another session, and count there. */
  run(events: LoggedEvent[], inherited: number): Fact[] {
    for (const [index, event] of events.entries()) {
      const known = this.facts.length;
      this.take(event);
      if (index < inherited) this.facts.push(...factsOf(this.facts.splice(known), "injection"));
    }
    this.openTurn();
    return [...this.facts, ...this.surface.entries];
  }

  private take(event: LoggedEvent): void {
    const { head, hints, facts } = event;
    const type = text(hints.event) ?? "";
    if (hints.mode && this.state.mode && hints.mode !== this.state.mode)
      this.facts.push(madeFrom(head, { type: "mark", mark: { kind: "mode", text: `The mode is now ${hints.mode}.` } }));
    for (const [name, value] of Object.entries(hints)) this.state[name] = value ?? this.state[name];
    if (type === "turn/start") this.opening = { at: head.at, prompts: [] };
    if (type === "turn/end") this.openTurn(this.queued);
    if (type === "step/start") this.step = head.key;

    const entries = factsOf(facts, "entry");
    const [request] = factsOf(facts, "request");
    if (request) this.takeRequest(request, hints, entries[0]);
    else if (type === "request/header") this.surface.setHeader(entries);
    else for (const entry of entries) this.surface.put(hints.seq, entry, hints.from, hints.to);
    if (request || LEADS_REQUEST.test(type)) this.readyAt = head.at;

    // A result that replaces another is a shortened copy of it.
    const own = hints.from ? facts.filter((fact) => fact.type === "injection") : facts;
    for (const fact of this.gates.place({ ...event, facts: own }, this.state)) this.takeFact(fact, type);
  }

  private takeFact(fact: Fact, event: string): void {
    if (fact.type === "entry" || fact.type === "request") return;
    if (fact.type === "session" && this.thread !== MAIN_THREAD) return;
    if (fact.type === "prompt") this.takePrompt(fact, event);
    else if (fact.type === "call" || fact.type === "output") this.facts.push({ ...fact, ids: this.ids });
    else if (fact.type === "injection") this.facts.push(this.withWholePaths(fact));
    else if (fact.type === "mark") this.facts.push({ ...fact, mark: { ...fact.mark, start: this.compactionStart() } });
    else this.facts.push(fact);
  }

  private takePrompt(fact: FactOf<"prompt">, event: string): void {
    if (event !== "user/message") this.queued = fact;
    else if (this.opening) this.opening.prompts.push(fact);
    else if (fact.prompt.origin !== "task") this.facts.push({ ...fact, midTurn: "sent" });
  }

  /** `refused` is the prompt of a turn that ends before any message was let in. */
  private openTurn(refused?: FactOf<"prompt">): void {
    const { at, prompts = [] } = this.opening ?? {};
    const chosen = prompts.find(({ prompt }) => prompt.origin !== "task") ?? prompts[0] ?? refused;
    if (chosen && this.opening) {
      const promptDigest = text(chosen.signals?.opening);
      this.facts.push(
        this.thread === MAIN_THREAD ? { ...chosen, at } : madeFrom(chosen, { type: "thread", promptDigest }),
      );
      // Messages that waited together open one turn.
      for (const other of prompts)
        if (other !== chosen && other.prompt.origin !== "task") this.facts.push({ ...other, at, midTurn: "sent" });
    }
    this.opening = undefined;
    this.queued = undefined;
  }

  private takeRequest(request: FactOf<"request">, { seq }: Signals, response: Entry | undefined): void {
    const isCompaction = request.kind === "compaction";
    if (!isCompaction) this.openTurn();
    const message = `dsh_${digest(`${request.session}:${this.thread}:${seq}`)}`;
    this.ids = { message };
    this.facts.push({
      ...request,
      ids: this.ids,
      entry: response && this.surface.respond(seq, response, message),
      model: request.model ?? text(this.state.model),
      stopReason: request.stopReason ?? (response && text(this.state.stop)),
      startedAt: this.readyAt,
      endedAt: request.at,
      span: isCompaction ? undefined : this.step,
      start: isCompaction ? this.compactionStart() : undefined,
      rebuilt: REBUILT[isCompaction ? "compaction" : request.channel === "otel" ? "otel" : "transcript"],
    });
    this.state.stop = undefined;
  }

  private compactionStart(): Decision {
    return this.state.isManual ? MANUAL : AUTOMATIC;
  }

  /** Files are named from the project's root, but for the user's own, which is named from `~` or `$DSH_HOME`. */
  private withWholePaths(fact: FactOf<"injection">): Fact {
    const root = this.folder && resolveFrom(this.folder, text(this.state.root) ?? ".");
    const parts = fact.parts.map((part) => {
      const { path } = part.source;
      const isRelative = root && path && !/^[~$]/.test(path);
      return isRelative ? { ...part, source: { ...part.source, path: resolveFrom(root, path) } } : part;
    });
    return { ...fact, parts };
  }
}
