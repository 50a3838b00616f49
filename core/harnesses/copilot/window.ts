// One agent's conversation as a chain of entries. An event's own `parentId` only names the event before it.

import type { Entry, Signals } from "../../model/facts";

export class Window {
  /** All that were ever in it. */
  readonly entries: Entry[] = [];
  private system?: { entry: Entry; digest: Signals[string] };
  private messages: Entry[] = [];

  get length(): number {
    return this.messages.length;
  }

  add(entry: Entry): void {
    const chained = { ...entry, parent: (this.messages.at(-1) ?? this.system?.entry)?.entry };
    this.messages.push(chained);
    this.entries.push(chained);
  }

  /** The client logs its system prompt again for each prompt, and sends only the latest. */
  setSystem(entry: Entry, digest: Signals[string]): void {
    if (digest === this.system?.digest) return;
    this.system = { entry, digest };
    this.entries.push(entry);
    this.replace(0, undefined, entry.key);
  }

  /** Puts a summary in place of the first `count` messages. Earlier rounds keep their chain, so the rest are copied. */
  replace(count: number, summary: Entry | undefined, cause: string): void {
    const kept = this.messages.slice(count);
    this.messages = [];
    if (summary) this.add(summary);
    for (const [index, entry] of kept.entries())
      this.add({ ...entry, entry: `${cause}+${index}`, key: `${cause}+${index}`, message: undefined });
  }
}
