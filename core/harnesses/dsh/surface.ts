// The messages that the model is sent. Most events add one; a compaction or a new system prompt replaces a range.

import type { Entry } from "../../model/facts";

export class Surface {
  /** Each follows the one before it in some request. */
  readonly entries: Entry[] = [];
  private header: Entry[] = [];
  private readonly nodes: { seq: unknown; entry: Entry }[] = [];
  /** How many nodes are in the current chain. Undefined where it must be made anew. */
  private chained?: number;

  setHeader(entries: Entry[]): void {
    this.header = entries;
    this.chained = undefined;
  }

  /** `from` and `to` are the numbers of the first and the last event that it replaces. */
  put(seq: unknown, entry: Entry, from?: unknown, to?: unknown): void {
    const [first = -1, last = -1] = from ? [from, to].map((end) => this.nodes.findIndex(({ seq }) => seq === end)) : [];
    if (first < 0 || last < first) this.nodes.push({ seq, entry });
    else {
      this.nodes.splice(first, last - first + 1, { seq, entry });
      this.chained = undefined;
    }
  }

  /** Adds a response after all that its request held. Returns the id of its entry. */
  respond(seq: unknown, response: Entry, message: string): string {
    const unchained = this.nodes.slice(this.chained).map(({ entry }) => entry);
    let parent = this.chained === undefined ? undefined : this.entries.at(-1)?.entry;
    for (const entry of this.chained === undefined ? [...this.header, ...unchained] : unchained)
      parent = this.link(entry, parent);
    this.chained = this.nodes.push({ seq, entry: response });
    return this.link({ ...response, message }, parent);
  }

  private link(entry: Entry, parent: string | undefined): string {
    const id = `${entry.key}:${this.entries.length}`;
    this.entries.push({ ...entry, key: id, entry: id, parent });
    return id;
  }
}
