// Current clients log the hash of every message of every request. A request whose messages can all be found among
// the transcript's rows is rebuilt, and proved right, with no proxy.

import type { Entry } from "../../model/facts";
import { type Fact, type FactOf, factsOf, type LoadFact, loadAs } from "../../model/facts";
import { historyKey, messageHash } from "../../protocols/wire/anthropic-messages";
import { type JsonObject, object } from "../../util/json";
import { memo, remembered } from "../../util/memo";
import type { Conversation } from "./conversation";

type Listed = FactOf<"request">;

/** A live session is assembled again for each round, and its older messages need not be read and hashed again. */
const hashesOf = memo<string>({ max: 100_000 });

export function messageOf(entries: Entry[], load: LoadFact): JsonObject {
  return { role: entries[0]?.role, content: entries.flatMap(({ ref }) => loadAs(load, "entry", ref)?.content ?? []) };
}

export class Listings {
  private readonly byLink: Map<string | undefined, Listed>;
  private readonly blobs: Map<string | undefined, FactOf<"blob">>;
  private readonly verdicts = new Map<Listed, number>();
  private rebuilt?: Map<string, Entry[]>;

  constructor(
    facts: readonly Fact[],
    private readonly conversation: Conversation,
    private readonly load: LoadFact,
  ) {
    this.byLink = new Map(factsOf(facts, "request").flatMap((fact) => (fact.listing ? [[fact.ids.link, fact]] : [])));
    this.blobs = new Map(factsOf(facts, "blob").map((blob) => [blob.hash, blob]));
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
    const hashes = this.lineage(listed).reduce<string[]>(
      (earlier, { listing }) => [...earlier.slice(0, listing?.keep), ...(listing?.tail ?? [])],
      [],
    );
    return hashes.map((hash) => this.message(hash));
  }

  /** The messages that a verified request has after all those of another. Undefined if it differs in any other way. */
  since(earlier: Listed, listed: Listed): JsonObject[] | undefined {
    const [{ keep = 0, tail = [], shape } = {}, before] = [listed.listing, earlier.listing];
    const keepsAll = this.baseOf(listed) === earlier && keep === (before?.keep ?? 0) + (before?.tail.length ?? 0);
    return keepsAll && shape === before?.shape ? tail.map((hash) => this.message(hash)) : undefined;
  }

  message(hash: string): JsonObject {
    const blob = loadAs(this.load, "blob", this.blobs.get(hash)?.ref);
    return blob ? object(blob.content) : messageOf(this.rebuiltMessages().get(hash) ?? [], this.load);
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
  private foundPrefix(listed: Listed): number {
    for (const step of this.lineage(listed, this.verdicts)) {
      const { keep = 0, tail = [] } = step.listing ?? {};
      const base = this.baseOf(step);
      const kept = Math.min(keep, (base && this.verdicts.get(base)) ?? 0);
      const lost = tail.findIndex((hash) => !this.blobs.has(hash) && !this.rebuiltMessages().has(hash));
      this.verdicts.set(step, kept < keep ? kept : keep + (lost < 0 ? tail.length : lost));
    }
    return this.verdicts.get(listed) ?? 0;
  }

  /** The messages that have no blob, by hash: responses, their results, and plain texts. */
  private rebuiltMessages(): Map<string, Entry[]> {
    if (this.rebuilt) return this.rebuilt;
    const plain = this.conversation.entries.filter((entry) => entry.role && !entry.message && !entry.calls);
    const exchanges = [...this.conversation.exchanges()].flatMap(({ response, results }) => [
      response,
      results,
      [...results, ...this.conversation.textsAfter(results)],
    ]);
    const hashes = hashesOf(this.load);
    this.rebuilt = new Map();
    for (const entries of [...exchanges, ...plain.map((entry) => [entry])]) {
      const key = entries.map(({ ref }) => ref).join(";");
      const hash = remembered(hashes, key, () => messageHash(messageOf(entries, this.load)));
      this.rebuilt.set(hash, entries);
    }
    return this.rebuilt;
  }
}
