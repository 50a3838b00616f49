// What has arrived and is not yet stored. It stays here until its receipt, so that a worker takes nothing to its grave.

import type { GapMeta } from "../../core/model/evidence";
import { Losses, lossOf } from "./losses";
import type { Arrival, Receipt } from "./messages";

const MAX_WAITING_BYTES = 256 * 1024 * 1024;
/** The worker is sent copies, and so only this much at a time. */
const MAX_SENT_BYTES = 8 * 1024 * 1024;
/** For its headers and bookkeeping. */
const BYTES_PER_ARRIVAL = 16 * 1024;

export interface Waiting {
  id: number;
  arrival: Arrival;
  size: number;
  settle(receipt: Receipt): void;
  isSent: boolean;
  /** How many workers died while storing it. */
  crashes: number;
  /** It has a copy in the spool. */
  isSpooled: boolean;
}

export class Queue {
  private readonly waiting = new Map<number, Waiting>();
  /** What is on its way, such as the requests that the proxy is passing on, as the gaps that it would leave. */
  readonly underWay = new Set<GapMeta>();
  private losses = new Losses();
  private bytes = 0;
  private lastId = 0;

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  /** Undefined where there is no room. */
  add(arrival: Arrival, settle: Waiting["settle"]): Waiting | undefined {
    const size = arrival.body.length + (arrival.reply?.length ?? 0) + BYTES_PER_ARRIVAL;
    if (this.bytes + size > MAX_WAITING_BYTES) return undefined;
    const item = { id: ++this.lastId, arrival, size, settle, isSent: false, crashes: 0, isSpooled: false };
    this.waiting.set(item.id, item);
    this.bytes += size;
    return item;
  }

  get(id: number): Waiting | undefined {
    return this.waiting.get(id);
  }

  all(): Waiting[] {
    return [...this.waiting.values()];
  }

  settle(item: Waiting, receipt: Receipt): void {
    this.waiting.delete(item.id);
    this.bytes -= item.size;
    item.settle(receipt);
  }

  /** Those that it is time to send, in order. */
  *due(): Generator<Waiting> {
    let sent = 0;
    for (const item of this.waiting.values()) {
      if (sent > MAX_SENT_BYTES) return;
      sent += item.size;
      if (item.isSent) continue;
      item.isSent = true;
      yield item;
    }
  }

  lose(gap: GapMeta): void {
    this.losses.add(gap);
  }

  takeLosses(): GapMeta[] {
    const gaps = this.losses.list();
    this.losses = new Losses();
    return gaps;
  }

  /** All that the recording will lack if nothing more is stored. */
  gapsIfStopped(cause: "unsaved" | "killed"): GapMeta[] {
    const all = new Losses();
    for (const gap of [...this.losses.list(), ...this.underWay]) all.add(gap);
    for (const { arrival, isSpooled } of this.waiting.values()) if (!isSpooled) all.add(lossOf(arrival, cause));
    return all.list();
  }
}
