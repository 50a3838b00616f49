// What is read from the evidence only when someone looks at a round.

import type { Ref } from "../../core/model/evidence";
import type { Round } from "../../core/model/rounds";
import type { Turn } from "../../core/model/session";
import { type Station, wayOf } from "../../core/session/deciders/way";
import { type RoundDetail, roundDetail, type TurnDetail, turnDetail } from "../../core/session/details";
import { decodeText } from "../../core/util/text";
import { type RawRecord, rawRecords, requestBytes, withBodies } from "../../core/views/round/raw";
import { loadEvidence } from "../evidence";
import { factLoader } from "../evidence/facts";
import type { Store } from "../store/connection";

export function loadDetail(store: Store, round: Round): RoundDetail {
  return roundDetail(round, factLoader(store));
}

export function loadTurnDetail(store: Store, turn: Turn): TurnDetail {
  return turnDetail(turn, factLoader(store));
}

export function loadRawRecords(store: Store, refs: Ref[]): RawRecord[] {
  const records = rawRecords(refs, factLoader(store), (id) => loadEvidence(store, id));
  return withBodies(records, decodeText);
}

/** The request's body as the client sent it. Undefined where it did not pass the proxy. */
export function loadRequestBytes(store: Store, request: Ref | undefined): Uint8Array | undefined {
  return requestBytes(request && loadEvidence(store, request[0]));
}

/** For each of the round's calls. */
export function loadWays(store: Store, round: Round): Station[][] {
  return round.toolCalls.map((call) => wayOf(round, call, factLoader(store)));
}
