// Splits a request's texts by what the session's own records say was put in, and by markers only where they are silent.

import { type Fact, type FactOf, factsOf } from "../../model/facts";
import type { Harness, TextPiece } from "../../model/interfaces/harness";
import { headAt } from "../../protocols/wire/claims";
import type { Splitter } from "../../protocols/wire/pieces";
import type { Extent } from "../../util/digest";
import { digest } from "../../util/digest";

type Injection = FactOf<"injection">;

/** An injected text starts a block, a paragraph, or a line after a tag. */
const STARTS = /(?<=^\s*|\n\n|>\n)\S/g;
const ONLY_TAGS = /^\s*(<\/?[\w-]+>\s*)*$/;

export class RecordedSplitter implements Splitter {
  private readonly lengths = new Map<string, Set<number>>();
  private readonly injections = new Map<string, Injection>();
  private readonly results = new Map<string | undefined, Extent>();
  private readonly hooks = new Map<string | undefined, string>();
  private readonly reasons = new Map<string | undefined, string>();

  constructor(
    facts: readonly Fact[],
    private readonly harness: Harness,
  ) {
    for (const injection of factsOf(facts, "injection").reverse()) {
      const { head, extent } = injection;
      this.lengths.set(head, (this.lengths.get(head) ?? new Set()).add(extent.length));
      this.injections.set(extent.digest, injection);
    }
    // A request's own copy of a result has the reminders in it.
    for (const { channel, call, extent } of factsOf(facts, "result").reverse()) {
      if (extent && (channel === "transcript" || channel === "hooks")) this.results.set(call, extent);
    }
    for (const { offered, command } of factsOf(facts, "hook")) if (offered && command) this.hooks.set(offered, command);
    for (const { loaded, loadReason } of factsOf(facts, "session").reverse())
      if (loaded && loadReason) this.reasons.set(loaded, loadReason);
  }

  appendedAt(result: string, call: string | undefined): number | undefined {
    const own = this.results.get(call);
    const start = result.length - result.trimStart().length;
    if (!own || digest(result.slice(start, start + own.length)) !== own.digest)
      return this.harness.messages.appendedAt?.(result);
    const next = result.slice(start + own.length).search(/\S/);
    return next < 0 ? undefined : start + own.length + next;
  }

  splitText(text: string, role: string, label?: string): TextPiece[] {
    const pieces: TextPiece[] = [];
    let position = 0;
    for (const { index } of text.matchAll(STARTS)) {
      const injection = index >= position ? this.injectionAt(text, index) : undefined;
      // What a user writes may quote a reminder, but a real one is never in the middle of it.
      if (!injection || (role !== "system" && pieces.length === 0 && !ONLY_TAGS.test(text.slice(0, index)))) continue;
      const gap = text.slice(position, index);
      const opening = gap.match(/<[\w-]+>\n$/)?.[0] ?? "";
      const lead = this.addGap(pieces, gap.slice(0, gap.length - opening.length), role) + opening;
      position = index;
      for (const [order, { length, offered, ...part }] of injection.parts.entries()) {
        const source = offered ? { ...part.source, hook: part.source.hook ?? this.hooks.get(offered) } : part.source;
        pieces.push({
          ...part,
          source,
          text: (order === 0 ? lead : "") + text.slice(position, position + length),
          certainty: "reported",
        });
        position += length;
      }
    }
    if (pieces.length === 0) pieces.push(...this.harness.messages.splitText(text, role, label));
    else this.addGap(pieces, text.slice(position), role);
    return pieces.map((piece) => ({ ...piece, reason: piece.reason ?? this.reasons.get(piece.source.path) }));
  }

  /** Tags and blank lines stay with their neighbour. Returns them where there is none before. */
  private addGap(pieces: TextPiece[], gap: string, role: string): string {
    const last = pieces.at(-1);
    if (!ONLY_TAGS.test(gap)) pieces.push(...this.harness.messages.splitText(gap, last ? "system" : role));
    else if (last) last.text += gap;
    else return gap;
    return "";
  }

  private injectionAt(text: string, offset: number): Injection | undefined {
    const longestFirst = [...(this.lengths.get(headAt(text, offset)) ?? [])].sort((a, b) => b - a);
    for (const length of longestFirst) {
      const endsLine = /^[ \t]*(\n|$)/.test(text.slice(offset + length, offset + length + 80));
      const found =
        length > 0 && endsLine ? this.injections.get(digest(text.slice(offset, offset + length))) : undefined;
      if (found) return found;
    }
    return undefined;
  }
}
