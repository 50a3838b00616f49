// A transcript is a tree of entries. The path from a request up to the root is the conversation that it carried.

import type { Entry, Fact } from "../../model/facts";
import type { SourceSizes } from "../../model/sources";
import { addSizes } from "../../model/usage";
import { firstOf, groupBy } from "../../util/collections";

export interface Measure {
  /** Characters by source. */
  sizes: SourceSizes;
  /** Neighbouring entries of one role are one message. */
  messages: number;
  lastRole?: string;
  lastResponse?: string;
  /** Of a fork: the link of the request that it took over. */
  inherits?: string;
}

function withEntry(total: Measure, { role, sizes, message, messages: own, inherits }: Entry): Measure {
  if (!role) return total;
  const messages = total.messages + (own ?? Number(role !== total.lastRole));
  return {
    sizes: addSizes([total.sizes, sizes]),
    messages,
    lastRole: role,
    lastResponse: message ?? total.lastResponse,
    inherits: inherits ?? total.inherits,
  };
}

export class Conversation {
  readonly entries: Entry[];
  private readonly byId = new Map<string | undefined, Entry>();
  private readonly responses: Map<string, Entry[]>;
  private readonly results: Map<string, Entry[]>;
  /** What the client added while calls ran, with the response that made them. */
  private readonly asides = new Map<Entry, string>();
  private readonly asidesOf: Map<string, Entry[]>;
  private children?: Map<string, Entry[]>;
  private readonly measures = new Map<Entry, Measure>();

  /** `measured` has entries whose past the facts lack. */
  constructor(facts: readonly Fact[], measured: Record<string, Measure> = {}) {
    for (const fact of facts) if (fact.type === "entry" && fact.entry) this.byId.set(fact.entry, fact);
    // Rows are dated when their work began, so only their lines give the order in which they were sent.
    this.entries = [...this.byId.values()].sort((a, b) => (a.part ?? 0) - (b.part ?? 0));
    this.responses = groupBy(this.entries, (entry) => entry.message);
    const responseOf = new Map<string, string>();
    for (const { message, calls } of this.entries)
      if (message) for (const call of calls ?? []) responseOf.set(call, message);
    this.results = groupBy(this.entries, (entry) =>
      entry.role === "user" ? responseOf.get(entry.calls?.[0] ?? "") : undefined,
    );
    for (const entry of this.entries) {
      const parent = entry.role === "user" || entry.message ? undefined : this.byId.get(entry.parent);
      const owner =
        parent && (parent.calls ? (parent.message ?? responseOf.get(parent.calls[0] ?? "")) : this.asides.get(parent));
      if (owner && !entry.resets) this.asides.set(entry, owner);
    }
    this.asidesOf = groupBy(this.asides.keys(), (entry) => this.asides.get(entry));
    for (const [id, measure] of Object.entries(measured)) {
      const entry = this.byId.get(id);
      if (entry) this.measures.set(entry, measure);
    }
  }

  /** The rows of each response, and the rows of its calls' results. */
  *exchanges(): Generator<{ response: Entry[]; results: Entry[] }> {
    for (const [message, response] of this.responses) yield { response, results: this.results.get(message) ?? [] };
  }

  /** The texts that the client added to the user's side after some results, such as the body of a skill. */
  textsAfter(results: Entry[]): Entry[] {
    this.children ??= groupBy(this.entries, (entry) => entry.parent);
    const following = new Set(results);
    for (const entry of following) {
      for (const child of this.children.get(entry.entry ?? "") ?? []) if (!child.message) following.add(child);
    }
    return [...following].filter((entry) => entry.role === "user" && !entry.calls);
  }

  /** The name that the rows of a request's response share. */
  responseOf(request: readonly Fact[]): string | undefined {
    return firstOf(request, ({ entry }) => this.byId.get(entry)?.message);
  }

  /** The entry that a request's response follows. */
  parentOfResponse(request: readonly Fact[]): Entry | undefined {
    const first = this.responses.get(this.responseOf(request) ?? "")?.[0];
    return first && this.parentOf(first);
  }

  /** The entries from a time on that follow an earlier one, but for responses, whose results may be yet to come. */
  branchesAfter(since: number): Entry[] {
    const isEarlier = (entry: Entry | undefined): boolean => !entry || (entry.at ?? since) < since;
    return this.entries.filter(
      (entry) => entry.parent && !entry.message && !isEarlier(entry) && isEarlier(this.byId.get(entry.parent)),
    );
  }

  /** The entries that make up the conversation as far as `last`. */
  upTo(last: Entry | undefined): Entry[] {
    const entries: Entry[] = [];
    for (const entry of this.pathTo(last)) entries.push(...this.standsFor(entry));
    return entries;
  }

  /** What the conversation as far as `last` has more than that as far as `earlier`. Undefined if it is another branch. */
  since(earlier: Entry, last: Entry | undefined): Entry[] | undefined {
    const path = this.pathTo(last, new Set([earlier]));
    const start = path[0] ? this.parentOf(path[0]) : last;
    return start === earlier ? path.flatMap((entry) => this.standsFor(entry)) : undefined;
  }

  /** The conversation as far as `last`, in figures. */
  measure(last: Entry | undefined): Measure {
    const path = this.pathTo(last, this.measures);
    const start = path[0] ? this.parentOf(path[0]) : last;
    let total = (start && this.measures.get(start)) ?? { sizes: {}, messages: 0 };
    for (const entry of path) {
      total = this.standsFor(entry).reduce(withEntry, total);
      this.measures.set(entry, total);
    }
    return total;
  }

  private parentOf(entry: Entry): Entry | undefined {
    if (entry.resets || entry.parent === undefined) return undefined;
    // A broken line must not take all that came before it out of the conversation.
    return (
      this.byId.get(entry.parent) ??
      this.entries.findLast(({ thread, part = 0 }) => thread === entry.thread && part < (entry.part ?? 0))
    );
  }

  private pathTo(last: Entry | undefined, known?: Pick<Set<Entry>, "has">): Entry[] {
    const path = new Set<Entry>();
    for (let entry = last; entry && !path.has(entry) && !known?.has(entry); entry = this.parentOf(entry))
      path.add(entry);
    return [...path].reverse();
  }

  /** Parallel calls branch the tree, so the first row of a response stands for all its rows and all that answers them. */
  private standsFor(entry: Entry): Entry[] {
    if ((entry.role === "user" && entry.calls) || this.asides.has(entry)) return [];
    const response = this.responses.get(entry.message ?? "");
    if (!response) return [entry];
    if (response[0] !== entry) return [];
    const reminders = this.asidesOf.get(entry.message ?? "") ?? [];
    return [...response, ...(this.results.get(entry.message ?? "") ?? []), ...reminders];
  }
}
