import type { Progress } from "../../db/derive";

const STAGES = {
  storing: "Importing",
  reading: "Reading records",
  assembling: "Assembling sessions",
  indexing: "Indexing for search",
  listing: "Listing sessions",
  deriving: "Reading sessions",
  upgrading: "Reading earlier sessions after an upgrade",
};

/** Shows nothing for work that ends quickly. A log gets a line now and then, where a terminal has one line redrawn. */
export class ProgressLine {
  private readonly intervalMs = process.stderr.isTTY ? 100 : 2000;
  private dueAt = performance.now() + Math.max(this.intervalMs, 400);
  private isShown = false;

  show(label: string, done: number, total: number): void {
    if (performance.now() < this.dueAt) return;
    this.dueAt = performance.now() + this.intervalMs;
    this.clear();
    this.isShown = process.stderr.isTTY;
    const share = total > 0 ? ` ${Math.floor((100 * done) / total)}%` : "…";
    process.stderr.write(`${label}${share}${this.isShown ? "" : "\n"}`);
  }

  /** The count is of what was read in full, which listing leaves as it is. */
  readonly showDeriving = ({ stage, done, total }: Progress): void =>
    this.show(STAGES[stage], done, stage === "listing" ? 0 : total);

  clear(): void {
    if (this.isShown) process.stderr.write("\r\x1b[K");
    this.isShown = false;
  }
}
