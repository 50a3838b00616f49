// Making a record and handing it on takes the processor, and so does storing it. Requests go first.

const LULL_MS = 3;
const MAX_WAIT_MS = 50;

/** Holds work back until nothing has happened for a moment. */
export class Lull {
  private waiting: (() => void)[] = [];
  private timer?: NodeJS.Timeout;
  private since = 0;

  add(work: () => void): void {
    if (this.waiting.push(work) > 1) return this.disturb();
    this.since = performance.now();
    this.timer = setTimeout(this.end, LULL_MS);
  }

  disturb(): void {
    if (this.waiting.length > 0 && performance.now() - this.since < MAX_WAIT_MS) this.timer?.refresh();
  }

  /** Does now what is waiting. */
  readonly end = (): void => {
    clearTimeout(this.timer);
    for (const work of this.waiting.splice(0)) work();
  };
}
