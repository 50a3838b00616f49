// The worker's one queue. A job is done in short steps, and after each the most urgent job that is due goes on.

export interface Job {
  steps(): Iterator<unknown>;
  /** How long it waits once it is asked for, so that one run serves many requests. */
  delayMs?: number;
  /** After a run it rests this many times as long as that took. */
  restFactor?: number;
}

interface Entry extends Job {
  /** Set while it is asked for, and has not begun since. */
  askedAt?: number;
  running?: Iterator<unknown>;
  costMs: number;
  restedAt: number;
}

/** Costly work rests longer after it has ended, which leaves most of a core to the agent. */
const REST = { factor: 3, maxMs: 2000 };
const MAX_HOLD_MS = 1000;

function dueAt({ running, askedAt = Infinity, delayMs = 0, restedAt }: Entry): number {
  return running ? 0 : Math.max(askedAt + delayMs, restedAt);
}

export class JobQueue<Name extends string> {
  private readonly entries: Map<string, Entry>;
  private cancelWake?: () => void;
  private held = { since: Infinity, until: 0 };

  /** `jobs` are in order of priority. One that fails is dropped until it is asked for again. */
  constructor(
    jobs: Record<Name, Job>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.entries = new Map(Object.entries<Job>(jobs).map(([name, job]) => [name, { ...job, costMs: 0, restedAt: 0 }]));
  }

  /** A job never runs twice at once. If it is under way, it runs once more afterwards. */
  request(...names: Name[]): void {
    for (const name of names) {
      const entry = this.entries.get(name);
      if (entry) entry.askedAt ??= performance.now();
    }
    this.wakeWhenDue();
  }

  /** Asks for a job only if it has rested, so that it begins at a moment of the caller's choice. */
  offer(name: Name): void {
    if ((this.entries.get(name)?.restedAt ?? 0) <= performance.now()) this.request(name);
  }

  /** No step is taken for so long. Call after call holds a job up for `MAX_HOLD_MS` at most. */
  hold(ms: number): void {
    const now = performance.now();
    const isAsked = [...this.entries.values()].some((entry) => dueAt(entry) < Infinity);
    const since = isAsked ? Math.min(this.held.since, now) : now;
    this.held = { since, until: Math.min(now + ms, since + MAX_HOLD_MS) };
    this.wakeWhenDue();
  }

  private wakeWhenDue(): void {
    this.cancelWake?.();
    const waitMs = Math.max(Math.min(...[...this.entries.values()].map(dueAt)), this.held.until) - performance.now();
    if (waitMs <= 0) {
      const immediate = setImmediate(() => this.step());
      this.cancelWake = () => clearImmediate(immediate);
    } else if (waitMs < Infinity) {
      const timer = setTimeout(() => this.step(), Math.ceil(waitMs));
      this.cancelWake = () => clearTimeout(timer);
    }
  }

  private step(): void {
    const entry = [...this.entries.values()].find((one) => dueAt(one) <= performance.now());
    if (entry) this.advance(entry);
    this.wakeWhenDue();
  }

  private advance(entry: Entry): void {
    const start = performance.now();
    try {
      if (!entry.running) Object.assign(entry, { askedAt: undefined, costMs: 0 });
      entry.running ??= entry.steps();
      if (entry.running.next().done) entry.running = undefined;
    } catch (error) {
      entry.running = undefined;
      this.onError(error);
    }
    if (!entry.running) this.held.since = Infinity;
    const end = performance.now();
    entry.costMs += end - start;
    entry.restedAt = end + Math.min(entry.costMs * (entry.restFactor ?? REST.factor), REST.maxMs);
  }
}
