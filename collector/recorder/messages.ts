// What passes between the thread that moves bytes and the worker that records them.

import type { ExchangeMeta, HarnessFile, HookMeta, OtlpMeta } from "../../core/evidence";
import type { Alert } from "../../core/vocabulary";

export interface Arrival {
  meta: ExchangeMeta | OtlpMeta | HookMeta;
  body: Uint8Array<ArrayBuffer>;
  reply?: Uint8Array<ArrayBuffer>;
  /** Of an OTLP export, which is stored decompressed. */
  contentEncoding?: string;
}

/** Undefined where the arrival was stored. */
export type Receipt = { refused: "invalid" | "too_large" | "unavailable"; message: string } | undefined;

export interface RecorderOptions {
  home: string;
  /** Claude Code's own folder. */
  configFolder: string;
  /** Which transcripts to read. */
  transcripts: "all" | "recorded" | "none";
  /** Set under `reins run`. */
  run?: string;
  /** The only folders from which a file that telemetry points to is read. */
  bodyFolders: string[];
  /** The one among them that Reins made. Its files are deleted once stored. */
  ownBodyFolder?: string;
  /** The settings given on the client's command line, and the files that it was told not to load. */
  flagSettings?: HarnessFile[];
  unloadedSettings?: string[];
}

export type ToWorker =
  | { type: "record"; id: number; arrival: Arrival }
  | { type: "loops"; id: number; session: string; calls: string[] }
  | { type: "close" };

export type FromWorker =
  | { type: "receipt"; id: number; receipt: Receipt }
  | { type: "loops"; id: number; loops: Alert[] }
  | { type: "warning"; message: string }
  | { type: "closed"; sessions: string[] };
