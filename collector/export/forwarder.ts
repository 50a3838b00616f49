// Forwards new turns to a backend. The store is the queue: a span is sent until the backend has acknowledged it.

import { dueAt } from "../../core/sharing/otlp/due";
import type { Trace } from "../../core/sharing/otlp/traces";
import {
  acknowledge,
  acknowledgedSpans,
  changedSessions,
  type Exportable,
  type Judge,
  lastHeard,
  liveEvidence,
  loadExportable,
} from "../../db/queries/export";
import type { Store } from "../../db/store/connection";
import { displayUrl } from "../http/upstream";
import { type Backend, backendId } from "./backend";
import { Sender } from "./sender";

const BACKOFF_MS = { first: 1000, most: 60_000 };
/** A session that keeps changing is loaded no more often than this. */
const RELOAD_MS = 3000;

interface Waiting {
  revision: number;
  /** When to look at it again. */
  at: number;
}

export class Forwarder {
  private readonly id: string;
  private readonly shown: string;
  private readonly sender: Sender;
  private readonly waiting = new Map<string, Waiting>();
  /** Spans that the backend refused. They are offered again at the next start, when the set-up may have been mended. */
  private readonly refused = new Set<string>();
  /** How often each trace has failed. One that always does must not keep the others back. */
  private readonly failures = new Map<string, number>();
  private seenRevision = 0;
  private outage?: { message: string; backoffMs: number; until: number };

  constructor(
    private readonly store: Store,
    private readonly backend: Backend,
    private readonly since: number,
    private readonly tell: (message: string) => void,
    private readonly clock: () => number = Date.now,
    private readonly judge?: Judge,
  ) {
    this.id = backendId(backend);
    this.shown = displayUrl(new URL(backend.url));
    this.sender = new Sender(backend);
  }

  /** Sends what is due. */
  async pass(): Promise<void> {
    this.noticeChanges();
    for (const [session, waiting] of [...this.waiting]) {
      if (this.clock() < (this.outage?.until ?? 0)) return;
      if (this.clock() < waiting.at) continue;
      // Whatever comes of it, the others go first next time.
      this.waiting.delete(session);
      this.waiting.set(session, { ...waiting, at: this.clock() + BACKOFF_MS.most });
      const at = await this.forward(session, waiting.revision);
      if (at === Number.POSITIVE_INFINITY) this.waiting.delete(session);
      else this.waiting.set(session, { ...waiting, at });
    }
  }

  private noticeChanges(): void {
    for (const { id, revision, endedAt } of changedSessions(this.store, this.id, this.seenRevision)) {
      this.seenRevision = revision;
      if (endedAt < this.since && liveEvidence(this.store, id, this.since).size === 0) continue;
      const at = this.waiting.get(id)?.at;
      this.waiting.set(id, { revision, at: at === undefined ? 0 : Math.min(at, this.clock() + RELOAD_MS) });
    }
  }

  /** A session that is resumed or forked has old turns too. */
  private newTraces({ session, traces, copied }: Exportable): Trace[] {
    const live = liveEvidence(this.store, session.id, this.since);
    return traces.filter(({ rounds, endedAt }) => {
      const own = rounds.filter(({ id }) => !copied.has(id));
      if (own.length === 0 && rounds.length > 0) return false;
      return endedAt >= this.since || own.some(({ refs }) => refs.evidence.some(([id]) => live.has(id)));
    });
  }

  /** Returns when more of the session will be due. */
  private async forward(id: string, revision: number): Promise<number> {
    const heardAt = lastHeard(this.store, id);
    if (heardAt === undefined) return this.clock();
    const from = loadExportable(this.store, id, this.backend.withContent, this.judge);
    if (!from) return Number.POSITIVE_INFINITY;
    const taken = new Set(acknowledgedSpans(this.store, this.id, id));
    const onTaken = (spans: string[]): void => {
      acknowledge(this.store, this.id, id, spans);
      for (const span of spans) taken.add(span);
    };
    const failuresOf = (trace: Trace): number => this.failures.get(trace.id) ?? 0;
    const traces = this.newTraces(from).sort((a, b) => failuresOf(a) - failuresOf(b));
    let next = Number.POSITIVE_INFINITY;
    for (const trace of traces) {
      const steps = trace.steps.filter((step) => !taken.has(step.id) && !this.refused.has(step.id));
      if (steps.length === 0) continue;
      const at = dueAt(trace, from.session, heardAt);
      if (at > this.clock()) {
        next = Math.min(next, at);
        continue;
      }
      const failure = await this.sender.send(from, trace.id, steps, onTaken);
      if (failure && !failure.isRefusal) {
        this.failures.set(trace.id, failuresOf(trace) + 1);
        this.backOff(failure.message);
        return this.clock();
      }
      if (this.outage && !failure) this.tell(`Forwarding to ${this.shown} works again.`);
      this.outage = undefined;
      if (!failure) continue;
      for (const step of steps) this.refused.add(step.id);
      this.tell(
        `${this.shown} refused part of session ${id}: ${failure.message}. Reins goes on, and offers what was not taken again at its next start.`,
      );
    }
    if (traces.every(({ steps }) => steps.every((step) => taken.has(step.id))))
      acknowledge(this.store, this.id, id, [], revision);
    return next;
  }

  private backOff(message: string): void {
    if (message !== this.outage?.message)
      this.tell(`Cannot forward to ${this.shown}: ${message}. Nothing is lost, and Reins keeps trying.`);
    const backoffMs = this.outage ? Math.min(this.outage.backoffMs * 2, BACKOFF_MS.most) : BACKOFF_MS.first;
    this.outage = { message, backoffMs, until: this.clock() + backoffMs };
  }
}
