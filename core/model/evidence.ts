// What arrives, as it is stored. These shapes are the storage format: add to them, never change them.

import type { Channel } from "./channels";

export type HeaderList = [name: string, value: string][];

/** One request through the proxy. The request's bytes are the evidence's `body`, the response's its `reply`. */
export interface ExchangeMeta {
  kind: "exchange";
  /** Where the proxy sent it. The digest is of the whole base URL, whose path may hold a key. */
  upstream?: { origin: string; digest: string };
  method: string;
  path: string;
  requestHeaders: HeaderList;
  status?: number;
  responseHeaders: HeaderList;
  startedAt: number;
  firstByteAt?: number;
  endedAt: number;
  end: "complete" | "client_closed" | "upstream_closed" | "unreachable" | "unfinished";
  error?: string;
  /** The bodies passed through, but were too large to keep. */
  oversized?: boolean;
}

export type OtlpSignal = "logs" | "traces" | "metrics";
export type OtlpEncoding = "json" | "protobuf";

/** One OTLP export request, decompressed. */
export interface OtlpMeta {
  kind: "otlp";
  signal: OtlpSignal;
  encoding: OtlpEncoding;
  /** The id of this store, where some of the spans are its own exports come back. Those are not read. */
  echoOf?: string;
}

/** A file that a telemetry event pointed to, with that event. */
export interface OtlpFileMeta {
  kind: "otlp_file";
  path: string;
  record: TelemetryRecord;
}

export interface HookMeta {
  kind: "hook";
  harness: string;
  /** Hook payloads carry no time of their own. */
  at: number;
}

/** Whole lines of a transcript. */
export interface TranscriptMeta {
  kind: "transcript";
  path: string;
  firstLine: number;
  /** The harness that the file's first rows showed it to be of. */
  harness?: string;
}

/** A file that the client keeps beside a transcript. */
export interface SideFileMeta {
  kind: "side_file";
  path: string;
}

/** The harness files of a session at one moment; the body is a `HarnessFile[]` as JSON. */
export interface SnapshotMeta {
  kind: "snapshot";
  harness: string;
  session: string;
  at: number;
  /** The user's home folder, for which `~` stands in the files. */
  home?: string;
  /** Set where it was made afterwards from git: the commit that the work tree is taken to have been on. */
  commit?: string;
}

/** Records that arrived and were not kept. It has no body. */
export interface GapMeta {
  kind: "gap";
  cause: "too_large" | "dropped" | "crashed" | "unsaved" | "killed" | "unreadable";
  channel: Channel;
  /** Zero where nobody was there to count. */
  count: number;
  /** When the first of them arrived, or else where in a file it is. */
  at?: number;
  place?: string;
  sessions: string[];
  /** The records named no session. These are the ones that were under way. */
  isInferred?: boolean;
}

export type EvidenceMeta = (
  | ExchangeMeta
  | OtlpMeta
  | OtlpFileMeta
  | HookMeta
  | TranscriptMeta
  | SideFileMeta
  | SnapshotMeta
  | GapMeta
) & {
  /** The numbers of the facts that were pruned from a piece that other sessions share. */
  erased?: number[];
  /** The folder in which `reins run` started a program that may not name its own. */
  startedIn?: string;
  /** It came in a bundle, so the paths that it names are not this machine's. */
  imported?: true;
};

export interface Evidence<Meta extends EvidenceMeta = EvidenceMeta> {
  meta: Meta;
  body: Uint8Array;
  reply?: Uint8Array;
  /** The `reins run` that recorded it. Set when it is loaded. */
  run?: string;
}

/** A log record or a span, the same whichever encoding it came in. */
export interface TelemetryRecord {
  type: "log" | "span";
  name: string;
  service?: string;
  version?: string;
  at: number;
  endedAt?: number;
  /** The `reins run` that received it. */
  run?: string;
  traceId?: string;
  spanId?: string;
  parentSpanId?: string;
  /** Set where a span failed. */
  error?: string;
  /** Of a log record. */
  body?: unknown;
  attributes: Record<string, unknown>;
  events: { name: string; attributes: Record<string, unknown> }[];
}

export interface HarnessFile {
  path: string;
  role:
    | "instructions"
    | "rule"
    | "memory"
    | "skill"
    | "command"
    | "agent"
    | "output_style"
    | "settings"
    /** A plugin's manifest, or a file of its hooks. */
    | "plugin"
    /** A list of MCP servers outside the project, of which only the names are kept. */
    | "servers"
    | "hook_script"
    | "workflow"
    | "lint_rules"
    | "pitfalls"
    /** The client does not load these. A hook may print the second, or an import may have been meant to load it. */
    | "misplaced_skill"
    | "unloaded";
  scope: "managed" | "user" | "project" | "flag";
  /** The name of the plugin that it belongs to. */
  plugin?: string;
  /** Of a plugin's skill, command, agent or style: the name by which the client lists it. */
  listedAs?: string;
  /** With secrets masked and every line where it was. */
  text: string;
  modifiedAt?: number;
  /** Set where it was taken from git: the last commit to have changed it. `modifiedAt` is then that commit's time. */
  commit?: string;
  /** Of a project's settings: whether the user has told the client to trust that project, if that could be seen. */
  isTrusted?: boolean;
  /** Set where its path leads through a link. */
  realPath?: string;
  /** It was changed after the session ended. Set when it is read, never stored. */
  isLater?: boolean;
  /** The last snapshot does not have this version. Set when it is read, never stored. */
  isReplaced?: boolean;
}

export function header(headers: HeaderList, name: string): string | undefined {
  return headers.find(([key]) => key.toLowerCase() === name)?.[1];
}

/** One fact within one piece of evidence. Large texts are kept only there, and read when someone looks. */
export type Ref = [evidence: number, fact: number];
