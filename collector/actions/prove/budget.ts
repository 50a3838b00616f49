/** Money is set aside for a call before it is made, so that calls in flight cannot together pass the limit. */
export class Budget {
  private spent = 0;
  private readonly inFlight = new Set<Promise<void>>();

  constructor(
    private readonly limit: number,
    /** The most that a call can cost. */
    public ceiling: number,
  ) {}

  /** Waits for room. `call` gives its cost, or undefined where that is not known. False where no room will come. */
  async spend(call: () => Promise<number | undefined>): Promise<boolean> {
    while (this.spent + (this.inFlight.size + 1) * this.ceiling > this.limit) {
      if (this.inFlight.size === 0) return false;
      await Promise.race(this.inFlight);
    }
    const made: Promise<void> = call().then((cost = this.ceiling) => {
      this.spent += cost;
      // Another provider may count the same request otherwise.
      this.ceiling = Math.max(this.ceiling, cost);
      this.inFlight.delete(made);
    });
    this.inFlight.add(made);
    await made;
    return true;
  }
}
