/** Work that is done in short steps, between which the worker takes new arrivals. It never runs twice at once. */
export class Chore {
  private timer?: NodeJS.Timeout;
  private isRunning = false;
  private isWanted = false;
  private lastCostMs = 0;
  private lastEnd = 0;

  constructor(
    private readonly steps: () => Iterator<unknown>,
    private readonly delayMs: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Costly work rests longer after it has ended, which leaves most of a core to the agent. */
  request(): void {
    this.isWanted = true;
    if (this.timer || this.isRunning) return;
    const restedAt = this.lastEnd + Math.min(this.lastCostMs * 3, 2000);
    const delay = Math.max(this.delayMs, restedAt - performance.now());
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.isWanted = false;
      this.isRunning = true;
      this.lastCostMs = 0;
      this.advance(this.steps());
    }, delay);
  }

  private advance(steps: Iterator<unknown>): void {
    const start = performance.now();
    try {
      this.isRunning = !steps.next().done;
    } catch (error) {
      this.isRunning = false;
      this.onError(error);
    }
    this.lastEnd = performance.now();
    this.lastCostMs += this.lastEnd - start;
    if (this.isRunning) setImmediate(() => this.advance(steps));
    else if (this.isWanted) this.request();
  }
}
