// Rebuilds requests when they are asked for, and traces their pieces.

import { LRUCache } from "lru-cache";
import { harnessNamed } from "../../harnesses";
import type { Fact, LoadFact } from "../../model/facts";
import type { Contexts } from "../../model/interfaces/contexts";
import { FROM_MOD, type Harness } from "../../model/interfaces/harness";
import type { Setting } from "../../model/snapshots";
import { harnessFilesOf, snapshotsOf } from "../../model/snapshots";
import type { TracedContext } from "../../model/vocabulary";
import {
  inAgentLoop,
  type Piece,
  type Ref,
  type Round,
  type Session,
  type Source,
  type SourceKind,
} from "../../model/vocabulary";
import { anthropicMessages } from "../../protocols/wire/anthropic-messages";
import { requestPieces } from "../../protocols/wire/pieces";
import { groupBy, once } from "../../util/collections";
import { remembered } from "../../util/memo";
import { inOrder } from "../order";
import { RecordedSplitter } from "./injections";
import { RequestBodies } from "./request-body";
import { UnloggedInstructions } from "./unlogged";

/** The request's own structure shows these, so a transcript of the round confirms them. */
const STRUCTURAL: SourceKind[] = ["system_prompt", "tool_definition", "mcp", "model", "tool_result"];
const INFERRED =
  "Rebuilt from an older transcript, which lacks the system prompt, the tools and most reminders. The instructions are inferred from the files of that time.";
const CACHED_CONTEXTS = 24;

export class SessionContexts implements Contexts {
  readonly harness: Harness;
  readonly setting: Setting;
  private readonly bodies: RequestBodies;
  private readonly splitter: RecordedSplitter;
  private readonly unlogged: () => UnloggedInstructions | undefined;
  private readonly lanes: Map<string, Round[]>;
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
    this.unlogged = once(() => rules && new UnloggedInstructions(rules, snapshotsOf(facts, load), session));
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

  neighbours({ id, thread }: Round): { previous?: Round; next?: Round } {
    const { rounds } = this.session;
    const index = rounds.findIndex((round) => round.id === id);
    const isOwn = (round: Round): boolean => inAgentLoop(round) && round.thread === thread;
    return { previous: rounds.slice(0, index).findLast(isOwn), next: rounds.slice(index + 1).find(isOwn) };
  }

  of(round: Round, attempt?: Ref): TracedContext {
    return remembered(this.cache, `${round.id}:${attempt}`, () => this.build(round, attempt));
  }

  private build(round: Round, attempt: Ref | undefined): TracedContext {
    const { body, sent = anthropicMessages.partsOf(body), ...quality } = this.bodies.of(round, attempt);
    const isLogged = round.channels.includes("transcript");
    const split = requestPieces(body, this.harness, this.splitter).map((piece): Piece => {
      const mod = piece.source.kind === "tool_result" ? this.resultsByMods.get(piece.call) : undefined;
      if (mod) return { ...piece, source: mod, label: FROM_MOD, reason: `given as the result of ${piece.label}` };
      return isLogged && STRUCTURAL.includes(piece.source.kind) ? { ...piece, certainty: "reported" } : piece;
    });
    const filled = this.unlogged()?.addTo(split, round) ?? split;
    const pieces = this.harness.provenance?.trace(filled, this.setting) ?? filled;
    return { ...quality, ...sent, pieces, ...(filled.length > split.length && { missing: INFERRED }) };
  }
}
