// Says what was lost in a few bytes. It runs on the proxy's thread, so it parses no body.

import type { GapMeta, HeaderList } from "../../core/model/evidence";
import { decodeText } from "../../core/util/text";
import type { Arrival, LiveEvidence } from "./messages";

const SESSION_HEADER = /(session|^thread)-id$/i;
const SESSION_FIELD = /"session_id"\s*:\s*"([^"\\]{1,128})"/;
const ID = /^[\w.:-]{1,128}$/;
const HEAD_BYTES = 4096;
/** Further sessions share one gap that names none. */
const MAX_GAPS = 64;

/** Of a hook event, the start of the body is enough. */
export function lossOf({ meta, body }: LiveEvidence, cause: GapMeta["cause"]): GapMeta {
  if (meta.kind === "gap") return meta;
  const gap = { kind: "gap", cause, count: 1 } as const;
  if (meta.kind === "otlp" || meta.kind === "otlp_file")
    return { ...gap, channel: "otel", at: Date.now(), sessions: [] };
  if (meta.kind === "hook") {
    const sessions = decodeText(body.subarray(0, HEAD_BYTES)).match(SESSION_FIELD)?.slice(1) ?? [];
    return { ...gap, channel: "hooks", at: meta.at, sessions };
  }
  return lostRequest(meta.requestHeaders, meta.startedAt, cause);
}

export function lostRequest(headers: HeaderList, at: number, cause: GapMeta["cause"]): GapMeta {
  const named = headers.find(([name, value]) => SESSION_HEADER.test(name) && ID.test(value));
  return { kind: "gap", cause, count: 1, channel: "wire", at, sessions: named?.slice(1) ?? [] };
}

export const asArrival = (meta: GapMeta): Arrival => ({ meta, body: new Uint8Array() });

export const tooLarge = (arrival: Arrival): Arrival => asArrival(lossOf(arrival, "too_large"));

/** Counts losses of one kind together, so that no number of them fills the memory. */
export class Losses {
  private readonly gaps = new Map<string, GapMeta>();

  add(gap: GapMeta): void {
    const key = [gap.cause, gap.channel, ...gap.sessions].join();
    const known = this.gaps.get(key);
    if (known) this.gaps.set(key, { ...known, count: known.count + gap.count });
    else if (this.gaps.size >= MAX_GAPS && gap.sessions.length > 0) this.add({ ...gap, sessions: [] });
    else this.gaps.set(key, gap);
  }

  list(): GapMeta[] {
    return [...this.gaps.values()];
  }
}
