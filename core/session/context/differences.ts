// What entered, left or was rewritten between two requests. Cache markers are in no piece, so their moves never show.

import { diffArrays } from "diff";
import type { Piece, TracedContext } from "../../model/context";
import type { MessageReader } from "../../model/interfaces/harness";
import type { Round } from "../../model/rounds";
import type { CacheMiss } from "./cache-miss";
import { type Fate, fatesAtCompaction, type Headings } from "./compaction";
import { type Passage, passagesOf, pieceKey } from "./passages";

export type Change =
  | { kind: "kept"; count: number; characters: number }
  | { kind: "entered" | "left" | "moved"; passage: Passage }
  | { kind: "rewritten"; passage: Passage; before: string };

export interface Comparison {
  /** The round that it is compared with. */
  base?: string;
  changes: Change[];
  /** What one of the two requests lacks. */
  missing?: string;
  /** Set across a compaction. */
  fates?: Fate[];
  cacheMiss?: CacheMiss;
}

/** What a comparison needs of a session's contexts, which an exported page has too. */
export interface Windows {
  harness: { messages: Pick<MessageReader, "isVolatile"> } & Headings;
  of(round: Round): Pick<TracedContext, "pieces" | "isWhole" | "missing">;
}

/** In the order in which the provider caches them. */
export function comparable(contexts: Windows, round: Round | undefined): Passage[] {
  const pieces = round ? contexts.of(round).pieces : [];
  const steady = pieces.filter(({ part, text }) => part !== "system" || !contexts.harness.messages.isVolatile?.(text));
  return passagesOf([
    ...steady.filter(({ part }) => part === "tools"),
    ...steady.filter(({ part }) => part !== "tools"),
  ]);
}

/** Two texts with the same identity are versions of one thing. */
function identityOf({ part, source, label, call }: Piece): string | undefined {
  const isNamed =
    part !== "messages" ||
    call !== undefined ||
    source.path !== undefined ||
    (label !== undefined && source.kind !== "model");
  return isNamed ? [part, source.kind, source.path, label, call].join("\0") : undefined;
}

function takeFirst(passages: Set<Passage>, test: (passage: Passage) => boolean): Passage | undefined {
  const found = [...passages].find(test);
  if (found) passages.delete(found);
  return found;
}

function changesBetween(before: Passage[], after: Passage[]): Change[] {
  const keys = new Map([...before, ...after].map((passage) => [passage, pieceKey(passage)]));
  const parts = diffArrays(before, after, { comparator: (a, b) => keys.get(a) === keys.get(b) });
  const gone = new Set(parts.flatMap(({ removed, value }) => (removed ? value : [])));
  const arrived = parts.flatMap(({ added, value }) => (added ? value : []));
  const moved = new Set(arrived.filter((passage) => takeFirst(gone, (old) => keys.get(old) === keys.get(passage))));
  const arrival = (passage: Passage): Change => {
    if (moved.has(passage)) return { kind: "moved", passage };
    const identity = identityOf(passage);
    const old = identity === undefined ? undefined : takeFirst(gone, (other) => identityOf(other) === identity);
    return old ? { kind: "rewritten", passage, before: old.text } : { kind: "entered", passage };
  };
  const arrivals = new Map(arrived.map((passage) => [passage, arrival(passage)]));
  return parts.flatMap(({ added, removed, value }): Change[] => {
    if (added) return value.flatMap((passage) => arrivals.get(passage) ?? []);
    if (removed) return value.filter((passage) => gone.has(passage)).map((passage) => ({ kind: "left", passage }));
    return [
      { kind: "kept", count: value.length, characters: value.reduce((total, { text }) => total + text.length, 0) },
    ];
  });
}

export function compareWindows(contexts: Windows, round: Round, base: Round | undefined): Comparison {
  const [before, after] = [comparable(contexts, base), comparable(contexts, round)];
  const changes = changesBetween(before, after);
  const wasCompacted =
    base &&
    changes.some(
      (change) => change.kind !== "kept" && change.kind !== "left" && change.passage.source.kind === "summary",
    );
  const [own, theirs] = [contexts.of(round), base && contexts.of(base)];
  return {
    base: base?.id,
    changes,
    missing: own.isWhole ? (theirs?.isWhole === false ? theirs.missing : undefined) : own.missing,
    fates: wasCompacted ? fatesAtCompaction(before, after, contexts.harness) : undefined,
  };
}
