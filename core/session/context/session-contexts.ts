// Rebuilds requests when they are asked for, and traces their pieces.

import { LRUCache } from "lru-cache";
import { harnessNamed } from "../../harnesses";
import type { Piece, TracedContext } from "../../model/context";
import type { HarnessFile, Ref } from "../../model/evidence";
import type { Fact, LoadFact } from "../../model/facts";
import type { Contexts } from "../../model/interfaces/contexts";
import { FROM_MOD, type Harness } from "../../model/interfaces/harness";
import { inAgentLoop, type Round } from "../../model/rounds";
import type { Session } from "../../model/session";
import type { Setting } from "../../model/snapshots";
import { harnessFilesOf, snapshotsOf } from "../../model/snapshots";
import type { Source, SourceKind } from "../../model/sources";
import { anthropicMessages } from "../../protocols/wire/anthropic-messages";
import { hasSystemMessages, requestPieces } from "../../protocols/wire/pieces";
import { groupBy, indexAtTime, once } from "../../util/collections";
import { type JsonObject, objects } from "../../util/json";
import { remembered } from "../../util/memo";
import { inOrder } from "../order";
import { RecordedSplitter } from "./injections";
import { RequestBodies, type RequestOutline } from "./request-body";
import { type Inferred, isUnlogged, UnloggedInstructions } from "./unlogged";

/** The request's own structure shows these, so a transcript of the round confirms them. */
const STRUCTURAL: SourceKind[] = ["system_prompt", "tool_definition", "mcp", "model", "tool_result"];
export const INFERRED =
  "Rebuilt from an older transcript, which lacks the system prompt, the tools and most reminders. The instructions are inferred from the files of that time.";
const CACHED_CONTEXTS = 24;

const isLogged = ({ channels }: Round): boolean => channels.includes("transcript");

const ABOUT_STEPS: Fact["type"][] = ["gate", "patch", "call", "output"];

/** A log's entries hold what these others say of its responses and calls. */
export const shapesRequests = ({ channel, entry, type }: Fact): boolean =>
  channel !== "transcript" || entry === undefined || !ABOUT_STEPS.includes(type);

/** Rounds of one thread, of which each request's pieces are the first pieces of the next. */
export interface Run {
  /** With the number of messages in each one's request, and its system prompt where that is not the last one's. */
  earlier: { round: Round; messages: number; system?: Piece[] }[];
  last: Round;
  /** What the first one's record lacks. */
  missing?: string;
}

export class SessionContexts implements Contexts {
  readonly harness: Harness;
  readonly setting: Setting;
  private readonly bodies: RequestBodies;
  private readonly splitter: RecordedSplitter;
  private readonly unlogged: UnloggedInstructions | undefined;
  private readonly lanes: Map<string, Round[]>;
  private readonly positions = once(() => new Map(this.session.rounds.map(({ id }, index) => [id, index])));
  private readonly targets = once(
    () => new Map(this.session.rounds.flatMap(({ toolCalls }) => toolCalls.map(({ id, target }) => [id, target]))),
  );
  private readonly resultsByMods = new Map<string | undefined, Source>();
  private readonly cache = new LRUCache<string, TracedContext>({ max: CACHED_CONTEXTS });

  constructor(
    readonly session: Session,
    readonly known: Fact[],
    readonly load: LoadFact,
    facts = inOrder(known, load),
  ) {
    this.harness = harnessNamed(session.harness);
    this.setting = { project: session.project, files: harnessFilesOf(facts, session.endedAt, load) };
    this.bodies = new RequestBodies(facts, load);
    this.splitter = new RecordedSplitter(facts, this.harness);
    const rules = this.harness.provenance?.unlogged;
    this.unlogged = rules && new UnloggedInstructions(rules, snapshotsOf(facts, load), session);
    this.lanes = groupBy(session.rounds, (round) => (inAgentLoop(round) ? round.thread : undefined));
    for (const { id, outcome, decision, resultBy } of session.rounds.flatMap(({ toolCalls }) => toolCalls)) {
      const isRefusal = outcome === "denied" && decision.mechanism === "mod";
      const mod = isRefusal ? (decision.source ?? { kind: "hook" }) : resultBy;
      if (mod) this.resultsByMods.set(id, { kind: "hook", hook: mod.hook, plugin: mod.plugin });
    }
  }

  lane(thread: string): Round[] {
    return this.lanes.get(thread) ?? [];
  }

  position({ id }: Round): number {
    return this.positions().get(id) ?? -1;
  }

  neighbours(round: Round): { previous?: Round; next?: Round } {
    const lane = this.lane(round.thread);
    const index = indexAtTime(lane, this.position(round), (other) => this.position(other));
    return { previous: lane[lane[index]?.id === round.id ? index - 1 : index], next: lane[index + 1] };
  }

  /** The longest run that starts with the round. It costs one request and what the others add. */
  runFrom(first: Round): Run {
    const opening = once(() => this.bodies.of(first));
    const run: Run = { earlier: [], last: first };
    let [count, hasSystem]: [number?, boolean?] = [];
    const systems: unknown[] = [];
    for (const { round, messages, system } of this.bodies.additions(first, this.alikeAfter(first))) {
      count ??= objects(opening().body.messages).length;
      hasSystem ??= hasSystemMessages(objects(opening().body.messages));
      if ((!hasSystem && hasSystemMessages(messages)) || this.revisesEarlier(round, messages)) break;
      if (systems.length === 0) systems.push(opening().body.system);
      systems.push(system ?? systems.at(-1));
      run.earlier.push({ round: run.last, messages: count });
      run.last = round;
      run.missing = opening().missing;
      count += messages.length;
    }
    for (const [index, step] of run.earlier.entries())
      if (systems[index] !== systems.at(-1)) step.system = this.piecesOf({ system: systems[index] }, step.round, false);
    return run;
  }

  /** The rounds that follow in the loop, for as long as `build` would treat their requests as it does this one's. */
  private *alikeAfter(first: Round): Generator<Round> {
    if (!inAgentLoop(first)) return;
    for (let { next } = this.neighbours(first); next; { next } = this.neighbours(next)) {
      if (next.instructionsAt !== first.instructionsAt || isLogged(next) !== isLogged(first)) return;
      yield next;
    }
  }

  /** Whether these messages may change what is made of those before them. A logged file is no longer inferred. */
  private revisesEarlier({ instructionsAt }: Round, messages: JsonObject[]): boolean {
    return requestPieces({ messages }, this.harness, this.splitter).some(
      (piece) =>
        (piece.source.kind === "instructions" && instructionsAt !== undefined) ||
        this.harness.provenance?.revisesEarlier?.(piece),
    );
  }

  of(round: Round, attempt?: Ref): TracedContext {
    return remembered(this.cache, `${round.id}:${attempt}`, () => this.build(round, attempt));
  }

  private build(round: Round, attempt: Ref | undefined): TracedContext {
    const { body, sent = anthropicMessages.partsOf(body), ...quality } = this.bodies.of(round, attempt);
    const pieces = this.piecesOf(body, round);
    return { ...quality, ...sent, pieces, ...(pieces.some(isUnlogged) && { missing: INFERRED }) };
  }

  outlineOf(round: Round): RequestOutline | undefined {
    return this.bodies.outlineOf(round);
  }

  /** Where the round may have had such files, though its record lacks them. */
  inferredIn(round: Round, test: (file: HarnessFile) => boolean): Inferred | undefined {
    if (round.instructionsAt === undefined) return undefined;
    return this.unlogged?.among(test, round.instructionsAt, round.thread, (call) => this.targets().get(call));
  }

  /** `body` is the round's request, or some of it. */
  piecesOf(body: JsonObject, round: Round, withInferred = true): Piece[] {
    const split = requestPieces(body, this.harness, this.splitter).map((piece): Piece => {
      const mod = piece.source.kind === "tool_result" ? this.resultsByMods.get(piece.call) : undefined;
      if (mod) return { ...piece, source: mod, label: FROM_MOD, reason: `given as the result of ${piece.label}` };
      return isLogged(round) && STRUCTURAL.includes(piece.source.kind) ? { ...piece, certainty: "reported" } : piece;
    });
    const filled = (withInferred && this.unlogged?.addTo(split, round)) || split;
    return this.harness.provenance?.trace(filled, this.setting) ?? filled;
  }
}
