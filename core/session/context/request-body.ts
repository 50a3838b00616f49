// A round's request, from the best record that there is of it.

import type { Context, Fidelity } from "../../model/context";
import type { Ref } from "../../model/evidence";
import type { Entry } from "../../model/facts";
import { type Fact, type FactOf, factsOf, type LoadFact, loadAs } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { blocksOf } from "../../protocols/wire/anthropic-messages";
import { protocolNamed, requestOf } from "../../protocols/wire/protocols";
import { parsedBody } from "../../protocols/wire/sent-body";
import { firstOf, groupBy } from "../../util/collections";
import { isObject, type JsonObject, object, objects } from "../../util/json";
import { Conversation } from "./conversation";
import { Listings } from "./listing";
import { byMessage, messageOf, type Outline, outlineOfEntries } from "./outline";

export interface RequestBody {
  /** In the Messages shape. */
  body: JsonObject;
  /** Set where the wire has another. */
  sent?: Pick<Context, "system" | "tools" | "messages">;
  fidelity: Fidelity;
  missing?: string;
  /** Nothing that the harness added is left out, so what is not in it was not sent. */
  isWhole: boolean;
}

export type RequestOutline = Outline & Omit<RequestBody, "body" | "sent">;

/** What a request has that the one before it lacks. */
export interface Addition {
  round: Round;
  messages: JsonObject[];
  /** Set where a part of the system prompt that changes with each request has done so. */
  system?: unknown;
}

/** What a request is rebuilt from: its hashes, or else the entry that it ends with. */
interface Basis {
  /** Equal where two are rebuilt in the same way, with the same system prompt and tools. */
  kind: string;
  verified?: FactOf<"request">;
  parent?: Entry;
}

const MISSING = {
  redacted: "Telemetry leaves out the model's thinking.",
  cut: "The record of this request was cut short.",
  unmatched: "Rebuilt from the transcript, but some messages did not match the hashes that the client logged.",
  unlogged:
    "Rebuilt from an older transcript, which lacks the system prompt, the tools, instructions and most reminders.",
  forked: (inherited: number, all: number): string =>
    `Rebuilt from the transcript. The system prompt, the tools and the first ${inherited} of ${all} messages are the parent's, and match its hashes. The client logs no hashes for a fork's own messages.`,
  unmatchedFork: "Rebuilt from the transcript, but what the fork took over does not match its parent's hashes.",
  kept: "The provider keeps the earlier part of this conversation, so the request has only what is new.",
  unseen: "No channel recorded this request. The proxy, a transcript or telemetry with raw bodies would show it.",
};

const keyOf = (ref: Ref): string => `${ref[0]}:${ref[1]}`;

function toMessages(entries: Entry[], load: LoadFact): JsonObject[] {
  return byMessage(entries).map((run) => messageOf(run, load));
}

/** Of a request that is rebuilt from entries. `own` are its facts. */
function qualityOfLog(own: FactOf<"request">[]): Omit<RequestBody, "body"> {
  const isListed = own.some((fact) => fact.listing);
  const missing = isListed ? MISSING.unmatched : MISSING.unlogged;
  return { fidelity: "partial", missing, isWhole: isListed, ...firstOf(own, (fact) => fact.rebuilt) };
}

export class RequestBodies {
  private readonly conversation: Conversation;
  private readonly listings: Listings;
  private readonly logged: Map<string, FactOf<"request">[]>;

  constructor(
    facts: readonly Fact[],
    private readonly load: LoadFact,
  ) {
    this.conversation = new Conversation(facts);
    this.listings = new Listings(facts, this.conversation, load);
    this.logged = groupBy(factsOf(facts, "request"), (fact) =>
      fact.channel === "transcript" || fact.rebuilt ? keyOf(fact.ref) : undefined,
    );
  }

  /** `attempt` is the request of one of the round's failed attempts. */
  of(round: Round, attempt?: Ref): RequestBody {
    const recorded =
      this.recorded(attempt) ?? (round.fidelity === "verified" ? undefined : this.recorded(round.refs.request));
    return recorded ?? this.rebuilt(round) ?? this.unknown(round.refs.request);
  }

  /** Undefined unless the request is rebuilt message by message from the rows of a log. */
  outlineOf({ fidelity, refs }: Round): RequestOutline | undefined {
    const own = this.loggedAs(refs);
    const listed = own.find((fact) => fact.listing);
    const shape = this.listings.shape(listed);
    if (listed && fidelity === "verified") return { ...this.listings.outline(listed), shape, fidelity, isWhole: true };
    if (own.length === 0 || fidelity !== "partial" || loadAs(this.load, "request", refs.request)?.content?.body)
      return undefined;
    const entries = this.conversation.upTo(this.conversation.parentOfResponse(own));
    if (entries.some(({ inherits, protocol }) => inherits ?? protocol)) return undefined;
    return { ...outlineOfEntries(entries), shape, ...qualityOfLog(own) };
  }

  /** For each of the `later` rounds, for as long as its request is otherwise the one before it. */
  additions(first: Round, later: Iterable<Round>): Generator<Addition> {
    return first.fidelity === "exact" ? this.recordedAdditions(first, later) : this.loggedAdditions(first, later);
  }

  private *recordedAdditions(first: Round, later: Iterable<Round>): Generator<Addition> {
    let before: RequestBody | undefined;
    for (const round of later) {
      if (round.fidelity !== "exact" || !round.history?.extends) return;
      before ??= this.recorded(first.refs.request);
      const request = this.recorded(round.refs.request);
      if (!before || !request || before.missing || request.missing) return;
      const [earlier, { messages, system }] = [before.body, request.body];
      const count = objects(earlier.messages).length;
      const [blocks, earlierBlocks] = [blocksOf(system), blocksOf(earlier.system)];
      if (objects(messages).length < count || blocks.length !== earlierBlocks.length) return;
      const hasOwn = blocks.some((block, index) => block.text !== earlierBlocks[index]?.text);
      yield { round, messages: objects(messages).slice(count), system: hasOwn ? system : undefined };
      before = request;
    }
  }

  /** It reads only what is added. */
  private *loggedAdditions(first: Round, later: Iterable<Round>): Generator<Addition> {
    let before = this.basisOf(first);
    if (!before) return;
    const opening = before.verified ? [] : this.conversation.upTo(before.parent);
    const protocol = firstOf(opening, (entry) => entry.protocol);
    let lastRole = opening.findLast(({ role }) => role)?.role;
    const entriesAdded = (earlier: Basis, { parent }: Basis): JsonObject[] | undefined => {
      const entries = earlier.parent && this.conversation.since(earlier.parent, parent);
      if (!entries || entries.some(({ inherits, messages }) => inherits || messages === 0)) return undefined;
      if (protocol) {
        const { body } = requestOf(protocol, this.contentsOf(entries));
        return objects(body.tools).length > 0 ? undefined : objects(body.messages);
      }
      const roles = entries.flatMap(({ role }) => role ?? []);
      // With the role of the last message, an entry would become a part of it.
      if (roles[0] === lastRole || entries.some((entry) => entry.protocol)) return undefined;
      lastRole = roles.at(-1) ?? lastRole;
      return toMessages(entries, this.load);
    };
    for (const round of later) {
      const basis = this.basisOf(round);
      if (!basis || basis.kind !== before.kind) return;
      const added =
        before.verified && basis.verified
          ? this.listings.since(before.verified, basis.verified)
          : entriesAdded(before, basis);
      if (!added) return;
      yield { round, messages: added };
      before = basis;
    }
  }

  private basisOf({ fidelity, refs }: Round): Basis | undefined {
    const own = this.loggedAs(refs);
    if (own.length === 0 || fidelity === "exact") return undefined;
    if (fidelity !== "verified" && loadAs(this.load, "request", refs.request)?.content?.body) return undefined;
    const listed = own.find((fact) => fact.listing);
    if (listed && this.listings.isVerified(listed)) return { kind: "verified", verified: listed };
    const kind = JSON.stringify([listed !== undefined, listed?.listing?.shape, firstOf(own, (fact) => fact.rebuilt)]);
    return { kind, parent: this.conversation.parentOfResponse(own) };
  }

  private loggedAs({ logged }: Round["refs"]): FactOf<"request">[] {
    return logged.flatMap((ref) => this.logged.get(keyOf(ref)) ?? []);
  }

  private contentsOf(entries: Entry[]): unknown[] {
    return entries.flatMap(({ ref }) => loadAs(this.load, "entry", ref)?.content ?? []);
  }

  private unknown(request: Ref | undefined): RequestBody {
    const missing = request ? (loadAs(this.load, "request", request)?.lacks ?? MISSING.cut) : MISSING.unseen;
    return { body: {}, fidelity: "partial", missing, isWhole: false };
  }

  private recorded(request: Ref | undefined): RequestBody | undefined {
    const fact = loadAs(this.load, "request", request);
    const onWire = parsedBody(fact?.content);
    if (!isObject(onWire)) return undefined;
    const protocol = protocolNamed(fact?.protocol);
    const shapes = { body: protocol.asMessages(onWire), sent: protocol.partsOf(onWire) };
    if (fact?.body !== "exact")
      return { ...shapes, fidelity: "partial", missing: fact?.lacks ?? MISSING.redacted, isWhole: true };
    if (protocol.continues?.(onWire)) return { ...shapes, fidelity: "exact", missing: MISSING.kept, isWhole: false };
    return { ...shapes, fidelity: "exact", isWhole: true };
  }

  /** A fork's request is the one that started it, and then the fork's own entries. */
  private forked(entries: Entry[]): RequestBody | undefined {
    const start = entries.findLastIndex(({ inherits }) => inherits);
    const base = this.listings.named(entries[start]?.inherits);
    if (!base) return undefined;
    const shape = object(loadAs(this.load, "blob", this.listings.shape(base)?.ref)?.content);
    const isVerified = this.listings.isVerified(base);
    const inherited = isVerified ? this.listings.messages(base) : toMessages(entries.slice(0, start), this.load);
    const messages = [...inherited, ...toMessages(entries.slice(start), this.load)];
    const missing = isVerified ? MISSING.forked(inherited.length, messages.length) : MISSING.unmatchedFork;
    return { body: { ...shape, messages }, fidelity: "partial", missing, isWhole: true };
  }

  private rebuilt(round: Round): RequestBody | undefined {
    const own = this.loggedAs(round.refs);
    if (own.length === 0) return undefined;
    const listed = own.find((fact) => fact.listing);
    const shape = object(loadAs(this.load, "blob", this.listings.shape(listed)?.ref)?.content);
    if (listed && this.listings.isVerified(listed))
      return { body: { ...shape, messages: this.listings.messages(listed) }, fidelity: "verified", isWhole: true };
    const parent = this.conversation.parentOfResponse(own);
    const entries = this.conversation.upTo(parent);
    const forked = listed ? undefined : this.forked(entries);
    if (forked) return forked;
    const protocol = firstOf(entries, (entry) => entry.protocol);
    const contents = (areTools: boolean): unknown[] =>
      this.contentsOf(entries.filter(({ messages }) => (messages === 0) === areTools));
    return {
      ...(protocol
        ? requestOf(protocol, contents(false), contents(true))
        : { body: { ...shape, messages: toMessages(entries, this.load) } }),
      ...qualityOfLog(own),
    };
  }
}
