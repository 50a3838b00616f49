/** Work that is done in short steps, between which the worker takes new arrivals. It never runs twice at once. */
export class Chore {
  private timer?: NodeJS.Timeout;
  private isRunning = false;
  private isWanted = false;
  private lastCostMs = 0;

  constructor(
    private readonly steps: () => Iterator<unknown>,
    private readonly delayMs: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Costly work waits longer, which leaves most of a core to the agent. */
  request(): void {
    this.isWanted = true;
    if (this.timer || this.isRunning) return;
    const delay = Math.min(Math.max(this.delayMs, this.lastCostMs * 3), 2000);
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
    this.lastCostMs += performance.now() - start;
    if (this.isRunning) setImmediate(() => this.advance(steps));
    else if (this.isWanted) this.request();
  }
}
