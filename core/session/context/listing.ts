// Current clients log the hash of every message of every request. A request whose messages can all be found among
// the transcript's rows is rebuilt, and proved right, with no proxy.

import type { Entry } from "../../model/facts";
import { type Fact, type FactOf, factsOf, type LoadFact } from "../../model/facts";
import { historyKey, messageHash } from "../../protocols/wire/anthropic-messages";
import { once } from "../../util/collections";
import type { JsonObject } from "../../util/json";
import { remembered } from "../../util/memo";
import type { Conversation } from "./conversation";
import { messageOf, type Outline, placesWhere, type Row } from "./outline";

type Listed = FactOf<"request">;

export class Listings {
  private readonly byLink: Map<string | undefined, Listed>;
  private readonly blobs: Map<string | undefined, FactOf<"blob">>;
  private readonly verdicts = new Map<Listed, number>();
  /** The messages that have no blob, by hash, as far as they have been worked out. */
  private readonly rebuilt = new Map<string, Entry[]>();
  private readonly hashes = new Map<string, string>();
  private readonly passing = new WeakMap<(row: Row) => boolean, Set<string>>();
  private readonly rebuildAll = once(() => this.rebuild(() => true));
  /** What such messages may be made of: a response and its results, or a plain text. */
  private readonly groups = once((): Entry[][][] => {
    const { conversation } = this;
    const plain = conversation.entries.filter((entry) => entry.role && !entry.message && !entry.calls);
    const exchanges = Array.from(conversation.exchanges(), ({ response, results }) => [
      response,
      results,
      [...results, ...conversation.textsAfter(results)],
    ]);
    return [...exchanges, ...plain.map((entry) => [[entry]])];
  });

  constructor(
    facts: readonly Fact[],
    private readonly conversation: Conversation,
    private readonly load: LoadFact,
    /** The `foundPrefix` of requests whose past the facts lack, by link. */
    found: Record<string, number> = {},
  ) {
    this.byLink = new Map(factsOf(facts, "request").flatMap((fact) => (fact.listing ? [[fact.ids.link, fact]] : [])));
    this.blobs = new Map(factsOf(facts, "blob").map((blob) => [blob.hash, blob]));
    for (const [link, count] of Object.entries(found)) {
      const listed = this.byLink.get(link);
      if (listed) this.verdicts.set(listed, count);
    }
  }

  named(link: string | undefined): Listed | undefined {
    return link === undefined ? undefined : this.byLink.get(link);
  }

  /** The system prompt and tools of a request. */
  shape(listed: Listed | undefined): FactOf<"blob"> | undefined {
    return this.blobs.get(listed?.listing?.shape);
  }

  isVerified(listed: Listed): boolean {
    const { keep = 0, tail = [] } = listed.listing ?? {};
    return this.shape(listed) !== undefined && this.foundPrefix(listed) === keep + tail.length;
  }

  /** Whether another record of a request has the same last message. A log that was redacted keeps its old hashes. */
  endsAs({ history, listing }: Listed, other: string | undefined): boolean {
    const { keep = 0, tail = [] } = listing ?? {};
    const last = tail.at(-1);
    return !last || history === other || historyKey(keep + tail.length, messageHash(this.message(last))) === other;
  }

  /** The messages of a verified request. */
  messages(listed: Listed): JsonObject[] {
    return this.hashesIn(listed).map((hash) => this.message(hash));
  }

  /** Of a verified request. Only the rows that are asked for are read and hashed. */
  outline(listed: Listed): Outline {
    const hashes = this.hashesIn(listed);
    return {
      length: hashes.length,
      where: (test) => {
        const passing = remembered(this.passing, test, () => {
          const blobs = [...this.blobs.values()].filter(test);
          return new Set([...blobs.map(({ hash }) => hash), ...this.rebuild(test)]);
        });
        return placesWhere(hashes, (hash) => passing.has(hash));
      },
      rowsOf: (message) => this.rowsOf(hashes[message] ?? ""),
      hasSystemMessages: once(
        () =>
          hashes.some((hash) => this.blobs.has(hash) && this.message(hash).role === "system") ||
          this.rebuild((row) => row.type === "entry" && row.role === "system").some((hash) => hashes.includes(hash)),
      ),
    };
  }

  /** The messages that a verified request has after all those of another. Undefined if it differs in any other way. */
  since(earlier: Listed, listed: Listed): JsonObject[] | undefined {
    const [{ keep = 0, tail = [], shape } = {}, before] = [listed.listing, earlier.listing];
    const keepsAll = this.baseOf(listed) === earlier && keep === (before?.keep ?? 0) + (before?.tail.length ?? 0);
    return keepsAll && shape === before?.shape ? tail.map((hash) => this.message(hash)) : undefined;
  }

  message(hash: string): JsonObject {
    return messageOf(this.rowsOf(hash), this.load);
  }

  private rowsOf(hash: string): Row[] {
    const blob = this.blobs.get(hash);
    if (blob) return [blob];
    if (!this.rebuilt.has(hash)) this.rebuildAll();
    return this.rebuilt.get(hash) ?? [];
  }

  private hashesIn(listed: Listed): string[] {
    const hashes: string[] = [];
    for (const { listing } of this.lineage(listed)) {
      hashes.splice(listing?.keep ?? hashes.length);
      for (const hash of listing?.tail ?? []) hashes.push(hash);
    }
    return hashes;
  }

  /** A request after those that it builds on, as far back as one that is `known`. */
  private lineage(listed: Listed, known?: Map<Listed, unknown>): Listed[] {
    const line = new Set<Listed>();
    for (let next: Listed | undefined = listed; next && !line.has(next) && !known?.has(next); next = this.baseOf(next))
      line.add(next);
    return [...line].reverse();
  }

  private baseOf({ listing }: Listed): Listed | undefined {
    return listing?.keep ? this.byLink.get(listing.base) : undefined;
  }

  /** How many of a request's messages, counted from the first, are at hand. */
  foundPrefix(listed: Listed): number {
    for (const step of this.lineage(listed, this.verdicts)) {
      const { keep = 0, tail = [] } = step.listing ?? {};
      const base = this.baseOf(step);
      const kept = Math.min(keep, (base && this.verdicts.get(base)) ?? 0);
      const lost = tail.findIndex((hash) => !this.blobs.has(hash) && this.rowsOf(hash).length === 0);
      this.verdicts.set(step, kept < keep ? kept : keep + (lost < 0 ? tail.length : lost));
    }
    return this.verdicts.get(listed) ?? 0;
  }

  /** Works out the groups that have such a row, and returns the hashes of the messages that have one. */
  private rebuild(test: (row: Row) => boolean): string[] {
    const passing: string[] = [];
    for (const group of this.groups()) {
      if (!group.some((entries) => entries.some(test))) continue;
      for (const entries of group) {
        const key = entries.map(({ ref }) => ref).join(";");
        const hash = remembered(this.hashes, key, () => messageHash(messageOf(entries, this.load)));
        this.rebuilt.set(hash, entries);
        if (entries.some(test)) passing.push(hash);
      }
    }
    return passing;
  }
}
