// Walks the rows of one thread's rollout, and gives each its turn, its response and the entry before it.

import type { RequestIds, Signals } from "../../../model/claims";
import { type Entry, type Fact, type FactOf, factsOf, type Request } from "../../../model/facts";
import type { SourceSizes } from "../../../model/sources";
import { addSizes } from "../../../model/usage";
import { groupBy, uniqueBy } from "../../../util/collections";
import { text } from "../../../util/json";
import { BASE_ROLE } from ".";
import { COUNT, RECORD } from "./events";

const MISSING = {
  proof: "Rebuilt from the rollout, which has each item of the request but nothing to check them against.",
  tools:
    "Rebuilt from the rollout, which lacks the tools, and has the base prompt only as it was before Codex adapted it.",
  history: "Rebuilt from the rollout of a fork or a revert, which leaves the earlier conversation in another file.",
};

/** A fork's copy of its parent's rows is written at once. */
const COPYING_MS = 1000;

/** The ids of threads and turns are UUIDs of version 7, which begin with their time. */
function mintedAt(id: unknown): string | undefined {
  return text(id)?.match(/^([\da-f]{8}-[\da-f]{4})-7/)?.[1];
}

interface Response {
  /** Its entries, texts and calls. */
  parts: Fact[];
  startedAt?: number;
  sizes?: SourceSizes;
  isOver?: boolean;
}

interface Point {
  last?: Entry;
  sizes: SourceSizes;
}

class RolloutWalk {
  readonly facts: Fact[] = [];
  private heading?: FactOf<"session">;
  private isCopied = false;
  private settings: Signals = {};
  private prompt?: FactOf<"prompt">;
  private base?: Entry;
  private last?: Entry;
  private sizes: SourceSizes = {};
  private open?: Response;
  private request?: Request;
  private total?: string;
  private isCounted = false;
  /** Where the conversation stood before the present turn, and before each turn that had a prompt. */
  private turnStart: Point = { sizes: {} };
  private readonly prompted: Point[] = [];

  constructor(private readonly hasBaseItem: boolean) {}

  add(row: Fact): void {
    if (row.type === "session") this.note(row);
    const fact = { ...row, promptId: text(this.settings.turn) };
    if (fact.type === "entry") this.chain(fact);
    else if (fact.type === "unknown") this.facts.push(fact);
    else if (fact.type === "request" && (fact.facet === COUNT || fact.facet === RECORD)) this.count(fact);
    // What a fork copied is its context. The rounds are its parent's.
    else if (this.isCopied && fact.part !== this.heading?.part && fact.type !== "injection") return;
    else if (fact.type === "prompt") this.ask(fact);
    else this.keep(fact);
  }

  /** `usage` is left out for a response that was broken off, or is not yet counted. */
  close(usage?: Request): void {
    const { parts = [], startedAt = this.nextStart(), sizes = this.wholeSizes() } = this.open ?? {};
    this.open = undefined;
    const first = parts[0] ?? usage;
    if (!first) return;
    const ids: RequestIds = usage?.ids.message ? usage.ids : { link: `rollout:${first.entry}` };
    const message = ids.message ?? ids.link;
    const { harness, session, channel, at = 0, thread, part, promptId, ref, entry, key } = first;
    const origin = { harness, session, channel, at, thread, part, promptId, entry };
    // A response with no items, as a compaction's, still needs its place in the conversation.
    if (parts.length === 0) this.facts.push({ ...origin, type: "entry", key, ref, message, parent: this.last?.entry });
    for (const own of parts) Object.assign(own, own.type === "entry" ? { message } : { ids });
    const hasCalls = parts.some(({ type }) => type === "call");
    const lacks = this.heading?.signals?.continuesAnother ? "history" : sizes ? "proof" : "tools";
    this.request = {
      ...origin,
      ref: usage?.ref ?? ref,
      type: "request",
      key: `${key}+request`,
      facet: "response",
      ids,
      model: usage?.model ?? text(this.settings.model),
      usage: usage?.usage,
      answered: true,
      copied: false,
      stopReason: usage && (hasCalls ? "tool_use" : "end_turn"),
      startedAt: Math.min(startedAt ?? at, at),
      endedAt: usage?.facet === RECORD ? usage.at : (parts.at(-1) ?? first).at,
      sizes,
      rebuilt: { missing: MISSING[lacks], isWhole: lacks !== "history" },
    };
    this.facts.push(this.request);
  }

  private note(fact: FactOf<"session">): void {
    const { thread, isFork, turn, compactedBy, rolledBack } = fact.signals ?? {};
    if (thread && !this.heading) [this.heading, this.isCopied] = [fact, isFork === true];
    if (turn && this.isCopied) {
      const [began, forked] = [mintedAt(turn), mintedAt(this.heading?.signals?.thread)];
      this.isCopied = began && forked ? began < forked : (fact.at ?? 0) - (this.heading?.at ?? 0) < COPYING_MS;
    }
    if (fact.ended || (turn && turn !== this.settings.turn)) {
      this.close();
      this.prompt = undefined;
      this.turnStart = { last: this.last, sizes: this.sizes };
    }
    if (rolledBack) this.rollBack(Number(rolledBack));
    if (turn || fact.signals?.model) this.settings = { ...this.settings, ...fact.signals };
    const { request } = this;
    const wroteSummary =
      compactedBy === true && request?.stopReason === "end_turn" && request.promptId === this.settings.turn;
    if (request && (wroteSummary || (compactedBy && compactedBy === request.ids.message))) request.kind = "compaction";
  }

  private rollBack(turns: number): void {
    const [point] = this.prompted.splice(Math.max(0, this.prompted.length - turns));
    if (point) [this.last, this.sizes] = [point.last, point.sizes];
  }

  private nextStart(): number {
    return Math.max(this.last?.at ?? 0, this.prompt?.at ?? 0, this.request?.endedAt ?? 0) + 1;
  }

  private wholeSizes(): SourceSizes | undefined {
    return this.sizes.tool_definition ? this.sizes : undefined;
  }

  private chain(entry: Entry): void {
    if (entry.role === BASE_ROLE) {
      if (this.hasBaseItem || this.base) return;
      this.base = Object.assign(entry, { role: "system" });
    }
    if (entry.role === "assistant" && !this.isCopied) {
      if (this.open?.isOver) this.close();
      this.open ??= { parts: [], startedAt: this.nextStart(), sizes: this.wholeSizes() };
      this.open.parts.push(entry);
    } else if (this.open && entry.role === "user") this.open.isOver = true;
    const parent = entry.resets ? this.base : this.last;
    this.sizes = addSizes([entry.resets ? parent?.sizes : this.sizes, entry.sizes]);
    this.last = Object.assign(entry, { parent: parent?.entry, compacted: entry.resets, resets: undefined });
    this.facts.push(entry);
  }

  /** Newer versions follow each record with a count, and any version repeats a count when only the rate limits change. */
  private count(fact: Request): void {
    const isNew = fact.facet === RECORD || (fact.ids.link !== this.total && !this.isCounted);
    if (fact.facet === RECORD) this.isCounted = true;
    else if (fact.ids.link !== this.total) [this.total, this.isCounted] = [fact.ids.link, false];
    if (isNew && !this.isCopied) this.close(fact);
  }

  private ask(fact: FactOf<"prompt">): void {
    const { prompt } = this;
    const isRepeated = prompt?.prompt.preview === fact.prompt.preview && (prompt.at ?? 0) >= (this.last?.at ?? 0);
    if (isRepeated) return;
    this.prompt = fact;
    if (!prompt) this.prompted.push(this.turnStart);
    this.facts.push(prompt && fact.promptId ? { ...fact, midTurn: "sent" } : fact);
  }

  private keep(fact: Fact): void {
    if ((fact.type === "call" || fact.type === "output") && fact.ids) this.open?.parts.push(fact);
    this.facts.push(fact);
  }
}

const byRow = (a: Fact, b: Fact): number => (a.part ?? 0) - (b.part ?? 0) || a.ref[1] - b.ref[1];
const isBaseItem = (fact: Fact): boolean =>
  fact.type === "entry" && fact.role !== BASE_ROLE && fact.sizes?.system_prompt !== undefined;

/** What the walk needs of a file's earlier rows: the turn's settings, the base prompt, and one entry as large as the rest. */
function lastingOfFile(rows: Fact[]): Fact[] {
  const settings = factsOf(rows, "session").filter(({ signals }) => signals?.turn);
  const ofTurn = settings.filter(({ signals }) => signals?.turn === settings.at(-1)?.signals?.turn);
  const entries = factsOf(rows, "entry").sort(byRow);
  const reset = entries.findLastIndex(({ resets }) => resets);
  const held = entries.slice(Math.max(0, reset)).filter(({ role }) => role !== BASE_ROLE);
  const last = held.at(-1);
  const bases = [entries.find(({ role }) => role === BASE_ROLE), entries.find(isBaseItem)];
  const whole = last && { ...last, role: "user", resets: true, sizes: addSizes(held.map(({ sizes }) => sizes)) };
  return [...ofTurn, ...bases.filter((base) => base !== last), whole].filter((fact) => fact !== undefined);
}

/** Copies of a rollout from several moments open with the same row, and each of their rows is kept from only one. */
export function byRollout(rows: Fact[]): Fact[][] {
  const openings = new Map(rows.flatMap(({ part, keptAs, entry }) => (part === 1 ? [[keptAs, entry]] : [])));
  return [...groupBy(rows, ({ keptAs }) => openings.get(keptAs) ?? keptAs ?? "").values()];
}

/** Each file's heading names its thread. Only the main thread goes on past a checkpoint. */
export function lastingRows(earlier: Fact[]): Fact[] {
  const isMain = (fact: Fact): boolean => fact.type === "session" && fact.signals?.thread === fact.session;
  const headings = factsOf(earlier, "session").filter(({ signals }) => signals?.thread);
  const files = byRollout(earlier.filter(({ channel }) => channel === "transcript"));
  const distinct = (rows: Fact[]): Fact[] => uniqueBy(rows, ({ key }) => key);
  return [...headings, ...files.filter((rows) => rows.some(isMain)).flatMap((rows) => lastingOfFile(distinct(rows)))];
}

export function withRounds(rows: Fact[]): Fact[] {
  const walk = new RolloutWalk(rows.some(isBaseItem));
  for (const row of rows.toSorted(byRow)) walk.add(row);
  walk.close();
  return walk.facts;
}
