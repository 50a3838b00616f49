// What passes between the process that moves bytes and the worker that records them.

import type { Alert } from "../../core/model/alerts";
import type { Evidence, ExchangeMeta, GapMeta, HookMeta, OtlpFileMeta, OtlpMeta } from "../../core/model/evidence";
import type { SnapshotOptions } from "../transcripts/snapshots";
import type { WatchOptions } from "../transcripts/watcher";

export interface Arrival {
  meta: ExchangeMeta | OtlpMeta | HookMeta | GapMeta;
  body: Uint8Array<ArrayBuffer>;
  reply?: Uint8Array<ArrayBuffer>;
  /** Of an OTLP export, which is stored decompressed. */
  contentEncoding?: string;
}

/** What an arrival is stored as. */
export type LiveEvidence = Evidence<Arrival["meta"] | OtlpFileMeta>;

/** Undefined where the arrival was stored, or is held on disk. */
export type Receipt = { refused: "invalid" | "too_large" | "unavailable"; message: string } | undefined;

export interface RecorderOptions extends WatchOptions, SnapshotOptions {
  home: string;
  /** The only folders from which a file that telemetry points to is read. */
  bodyFolders: string[];
  /** The one among them that Reins made. Its files are deleted once stored. */
  ownBodyFolder?: string;
  /** Noted on each request and export. */
  startedIn?: string;
}

export type IntakeOptions = Pick<RecorderOptions, "run" | "bodyFolders" | "ownBodyFolder" | "startedIn">;

/** The worker's first message. */
export interface WorkerData extends RecorderOptions {
  /** The process that it records for. */
  owner: { pid: number; startedAt: number };
}

export type ToWorker =
  | { type: "record"; id: number; arrival: Arrival }
  | { type: "loops"; id: number; session: string; calls: string[] }
  /** A run's agent has ended. What `close` has to read can be begun. */
  | { type: "ending" }
  /** Finish the work in hand, and answer. */
  | { type: "close" }
  | { type: "quit" };

export type FromWorker =
  /** Should the worker die before its next word on this arrival, that is what it died of. */
  | { type: "storing"; id: number }
  | { type: "receipt"; id: number; receipt: Receipt }
  | { type: "loops"; id: number; loops: Alert[] }
  /** The database cannot take what is waiting. The worker tries again by itself. */
  | { type: "held_up" }
  | { type: "warning"; message: string }
  | { type: "closed"; sessions: string[] };
