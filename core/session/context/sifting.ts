// For those who look for something in a request. Only the messages that may have it are read and traced, a few at a
// time, together with the messages that their sources depend on.

import type { Piece, TracedContext } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import type { Round } from "../../model/rounds";
import type { SourceKind, SourceSizes } from "../../model/sources";
import { blocksOf } from "../../protocols/wire/anthropic-messages";
import { requestSizes } from "../../protocols/wire/pieces";
import { sum } from "../../util/collections";
import type { JsonObject } from "../../util/json";
import { remembered } from "../../util/memo";
import { messageOf, type Outline, type Row } from "./outline";
import { INFERRED, type SessionContexts } from "./session-contexts";
import { isUnlogged } from "./unlogged";

export interface Sieve {
  row(row: Row): boolean;
  /** For the instructions that an older transcript lacks. */
  file(file: HarnessFile): boolean;
}

export interface Slice {
  pieces: Piece[];
  /** The others are there to explain these. */
  isWanted(piece: Piece): boolean;
}

const SLICE_CHARS = 1_000_000;
/** A blob does not say how long it is. */
const USUAL_CHARS = 2000;
/** The system prompt and the tools count as the message before the first. */
const SHAPE = -1;
/** For an opening message that is not wanted. The inferred instructions go before its piece. */
const STAND_IN = { role: "user", content: [{ type: "image" }] };
const IN_EXCHANGES = ["model", "tool_result", "harness"];
/** Why such a text was sent, or where it ends, shows only in other messages. */
const DEPENDENT: SourceKind[] = ["instructions", "memory", "mcp"];

/** It may hold more than a response or the results of its calls. */
export function isNotable(row: Row): boolean {
  if (row.type === "blob" || !(row.message ?? row.calls)) return true;
  return Object.keys(row.sizes ?? {}).some((kind) => !IN_EXCHANGES.includes(kind));
}

const logsInstructions = (row: Row): boolean => row.type === "blob" || row.sizes?.instructions !== undefined;

class Excerpt {
  private readonly messages = new Map<number, JsonObject>();

  constructor(
    private readonly contexts: SessionContexts,
    private readonly round: Round,
    private readonly outline: Outline,
  ) {}

  add(place: number): JsonObject {
    const { outline, contexts } = this;
    const rows = (): Row[] => (place === SHAPE ? [outline.shape ?? []].flat() : outline.rowsOf(place));
    return remembered(this.messages, place, () => messageOf(rows(), contexts.load));
  }

  /** The model's last message before this one. */
  addResponseBefore(place: number): number {
    for (let before = place - 1; before >= 0; before--) {
      const [row] = this.outline.rowsOf(before);
      if (row?.type === "entry" && row.role !== "assistant") continue;
      if (this.add(before).role === "assistant") return before;
    }
    return SHAPE;
  }

  /** Returns whether the inferred instructions may be needed too. */
  addWithGrounds(places: number[]): boolean {
    const { outline, contexts } = this;
    let [until, hasServers] = [SHAPE, false];
    for (const place of places) {
      const message = this.add(place);
      if (place === SHAPE) continue;
      const hasBlock = (type: string): boolean => blocksOf(message.content).some((block) => block.type === type);
      const sizes = outline
        .rowsOf(place)
        .map((row): SourceSizes => row.sizes ?? requestSizes({ messages: [message] }, contexts.harness));
      const isDependent = sizes.some((own) => DEPENDENT.some((kind) => kind in own));
      if (isDependent) until = place + 1;
      hasServers ||= sizes.some(({ mcp }) => mcp);
      if (isDependent || hasBlock("tool_result")) this.addResponseBefore(place);
      if (hasBlock("tool_use") && place + 1 < outline.length) this.add(place + 1);
    }
    if (hasServers) this.add(SHAPE);
    if (until > 1 || hasServers)
      for (const place of outline.where(isNotable)) if (place < until || hasServers) this.add(place);
    return until !== SHAPE;
  }

  pieces(infers: boolean): Piece[] {
    const { outline, round } = this;
    const isInferred = infers && round.instructionsAt !== undefined && outline.length > 0;
    if (isInferred) for (const place of outline.where(logsInstructions)) this.add(place);
    if (isInferred && !this.messages.has(0)) this.messages.set(0, STAND_IN);
    const places = [...this.messages.keys()].filter((place) => place !== SHAPE).sort((a, b) => a - b);
    const messages = places.map((place) => this.add(place));
    // Results are cut differently where reminders have messages of their own.
    if (outline.hasSystemMessages()) messages.push({ role: "system", content: [] });
    return this.contexts
      .piecesOf({ ...this.messages.get(SHAPE), messages }, round, isInferred)
      .map((piece) => (piece.message === undefined ? piece : { ...piece, message: places[piece.message] }));
  }
}

function* inSlices(outline: Outline, places: number[]): Generator<number[]> {
  let [from, chars] = [0, 0];
  for (const [index, place] of places.entries()) {
    const rows = place === SHAPE ? [] : outline.rowsOf(place);
    chars += sum(rows, ({ sizes }) => (sizes ? sum(Object.values(sizes), Number) : USUAL_CHARS));
    if (chars < SLICE_CHARS && index < places.length - 1) continue;
    yield places.slice(from, index + 1);
    [from, chars] = [index + 1, 0];
  }
}

/** In the request's order. A request that has no outline is one slice. */
export function* sift(contexts: SessionContexts, round: Round, sieve: Sieve): Generator<Slice> {
  const outline = contexts.outlineOf(round);
  if (!outline) return yield { pieces: contexts.of(round).pieces, isWanted: () => true };
  const inferred = contexts.inferredIn(round, sieve.file);
  const places = new Set([
    ...(outline.shape && sieve.row(outline.shape) ? [SHAPE] : []),
    ...outline.where(sieve.row),
    ...(inferred?.onReading ? outline.where(inferred.onReading) : []),
  ]);
  const slices = [
    ...inSlices(
      outline,
      [...places].sort((a, b) => a - b),
    ),
  ];
  if (slices.length === 0 && inferred?.atStart) slices.push([]);
  for (const own of slices) {
    const [excerpt, wanted] = [new Excerpt(contexts, round, outline), new Set(own)];
    const pieces = excerpt.pieces(excerpt.addWithGrounds(own) || inferred !== undefined);
    const isOpening = (piece: Piece): boolean => own === slices[0] && piece.message === 0 && isUnlogged(piece);
    yield { pieces, isWanted: (piece) => wanted.has(piece.message ?? SHAPE) || isOpening(piece) };
  }
}

export function hasPiece(
  contexts: SessionContexts,
  round: Round,
  sieve: Sieve,
  test: (piece: Piece) => boolean,
): boolean {
  for (const { pieces } of sift(contexts, round, sieve)) if (pieces.some(test)) return true;
  return false;
}

export function isWhole(contexts: SessionContexts, round: Round): boolean {
  return (contexts.outlineOf(round) ?? contexts.of(round)).isWhole;
}

/** What the record of the request lacks. */
export function missingOf(contexts: SessionContexts, round: Round): string | undefined {
  const outline = contexts.outlineOf(round);
  if (!outline) return contexts.of(round).missing;
  return hasPiece(contexts, round, { row: () => false, file: () => true }, isUnlogged) ? INFERRED : outline.missing;
}

/** The request from the model's last message on. */
export function endOf(contexts: SessionContexts, round: Round): TracedContext {
  const outline = contexts.outlineOf(round);
  if (!outline) return contexts.of(round);
  const { fidelity, isWhole, length } = outline;
  const excerpt = new Excerpt(contexts, round, outline);
  for (let place = excerpt.addResponseBefore(length); place < length; place++) excerpt.add(place);
  return { fidelity, isWhole, system: undefined, tools: [], messages: [], pieces: excerpt.pieces(false) };
}
