// For those who go through every round. Most requests only add messages to the one before, so the last of such a run is
// rebuilt once, and each of the others is a number of its first pieces.

import type { Piece, TracedContext } from "../../model/context";
import type { Round } from "../../model/rounds";
import { isStanding } from "../../model/sources";
import { indexAtTime } from "../../util/collections";
import type { SessionContexts } from "./session-contexts";
import { isUnlogged } from "./unlogged";

export interface Prefix {
  /** The request of the run's last round. The rounds of a run share this object. */
  whole: TracedContext;
  /** How many of its pieces this round's request has. */
  count: number;
  missing?: string;
  /** Those after the model's last message. */
  news: Piece[];
  /** The first piece from each file and hook that stands in the window. */
  standing: Piece[];
  system: Piece[];
  /** Its system prompt takes the place of that of `whole`, as it has a part that changes with each request. */
  hasOwnSystem: boolean;
}

export class Prefixes {
  private readonly waiting = new Map<string, Prefix>();

  constructor(private readonly contexts: SessionContexts) {}

  /** For a round that is still to be taken. */
  peek(round: Round): Prefix {
    return this.waiting.get(round.id) ?? this.addRun(round);
  }

  /** A request is let go once all its rounds are taken. Any order is right, and a thread's own is the fastest. */
  take(round: Round): Prefix {
    const prefix = this.peek(round);
    this.waiting.delete(round.id);
    return prefix;
  }

  private addRun(first: Round): Prefix {
    const { earlier, last, missing } = this.contexts.runFrom(first);
    const whole = this.contexts.of(last);
    const { pieces } = whole;
    const system = pieces.filter(({ part }) => part === "system");
    const sources = new Set<string>();
    let [count, newsAt, hasUnlogged, standing]: [number, number, boolean, Piece[]] = [0, 0, false, []];
    const add = ({ id }: Round, end: number, own?: Piece[]): Prefix => {
      for (const piece of pieces.slice(count, end)) {
        const { kind, path, hook } = piece.source;
        count++;
        if (kind === "model") newsAt = count;
        hasUnlogged ||= isUnlogged(piece);
        const key = isStanding(kind) && (path ?? hook) ? `${kind}:${path}:${hook}` : undefined;
        if (key === undefined || sources.has(key)) continue;
        sources.add(key);
        standing = [...standing, piece];
      }
      const lacks = hasUnlogged || id === last.id ? whole.missing : missing;
      const news = pieces.slice(newsAt, count);
      const prefix = { whole, count, missing: lacks, news, standing, system: own ?? system, hasOwnSystem: !!own };
      this.waiting.set(id, prefix);
      return prefix;
    };
    const [opening] = earlier.map(({ round, messages, system: own }) =>
      add(round, indexAtTime(pieces, messages - 1, ({ message = -1 }) => message) + 1, own),
    );
    const closing = add(last, pieces.length);
    return opening ?? closing;
  }
}
