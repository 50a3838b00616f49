// What a record can say, in words that every harness shares.
// `content` and `images` are the bulky parts of a claim. They are not stored with it, but read from the evidence again.

import type { Extent } from "../util/digest";
import type { JsonObject } from "../util/json";
import type { Hunk } from "./actions";
import type { Alert } from "./alerts";
import type { ToolCall } from "./calls";
import type { Decision } from "./decisions";
import type { HarnessFile } from "./evidence";
import type { CallFingerprint, OutputFingerprint, PatchFingerprint, ResultFingerprint } from "./fingerprints";
import type { Gap } from "./gaps";
import type { HookRun } from "./hook-runs";
import type { Extras } from "./pricing";
import type { Mark, Round, RoundKind } from "./rounds";
import type { Teammate, Thread, Turn, TurnOrigin } from "./session";
import type { Source, SourceSizes } from "./sources";
import type { Usage } from "./usage";

/** Hints that only their harness understands. Assembly gathers them and hands them back for a decision. */
export type Signals = Record<string, string | boolean | undefined>;

/** What a listed request had besides its system prompt, tools and messages. */
export interface Envelope {
  parameters: Record<string, unknown>;
  betas: string[];
  cacheMarkers: { path: unknown[]; value: unknown }[];
}

/** The ids under which channels know one model request. */
export interface RequestIds {
  request?: string;
  message?: string;
  /** A client-made id that ties a request to its response within one channel. */
  link?: string;
}

export interface Prompt {
  preview: string;
  origin: TurnOrigin;
  from?: string;
}

/** A stretch of a text that the client says it put in the conversation. */
export interface InjectedPart {
  length: number;
  source: Source;
  label?: string;
  reason?: string;
  /** The digest of a hook's output, which finds the run that printed it. */
  offered?: string;
}

export type OutputBlock = { type: "text" | "thinking"; text: string };

/** What the client says that a session has spent on one model so far. */
export interface Spent {
  model: string;
  cost: number;
  usage: Usage;
  longCacheWrite?: number;
  searches?: number;
  /** It may include surcharges that the records of the requests do not show. */
  isFuller?: true;
}

export type Claim =
  | {
      type: "session";
      project?: string;
      /** Stands for the project where no record names one. */
      startedIn?: string;
      /** The git branch and commit at that moment. */
      branch?: string;
      head?: string;
      /** The root of the checkout. Of a worktree, `addedTo` is a folder of the checkout that it was made from. */
      root?: string;
      addedTo?: string;
      /** As `remoteName` spells it. */
      remote?: string;
      version?: string;
      /** A higher rank wins. A title with `ifEntry` holds only in the session that has that entry. */
      title?: { text: string; rank: number; ifEntry?: string };
      /** The client began the session, or took it up again, and so read its instructions. */
      started?: boolean;
      ended?: boolean;
      spent?: Spent[];
      /** An instruction file that the client loaded. */
      loaded?: string;
      loadReason?: string;
      /** The program set no system prompt, and got a stand-in. `name` follows "ran on". */
      barePrompt?: { name: string; advice: string };
      teammate?: Teammate;
      signals?: Signals;
    }
  /** It opens a turn, unless it has `midTurn` or `call`. */
  | {
      type: "prompt";
      prompt: Prompt;
      /** It was typed during a turn. `queued`: no record shows that the model got it. */
      midTurn?: "sent" | "queued";
      /** It is what a person said when refusing, approving or answering this call. */
      call?: string;
      signals?: Signals;
      end?: Decision;
      content?: string;
      images?: string[];
    }
  /** Something left the client's queue: to open a turn, for the running turn, or back to the person who typed `text`. */
  | { type: "dequeued"; to: "next_turn" | "running_turn" | "person"; text?: string }
  | {
      type: "request";
      ids: RequestIds;
      /** Which record this is. One request has at most one record of each facet. */
      facet: string;
      kind?: RoundKind;
      purpose?: string;
      /** The goal that it asks a model to judge. */
      goal?: string;
      model?: string;
      startedAt?: number;
      endedAt?: number;
      usage?: Usage;
      longCacheWrite?: number;
      extras?: Extras;
      /** In US dollars, by the client. */
      cost?: number;
      /** Set where `usage` may date from the start of the response: what this record shows of the output. */
      written?: { characters: number; hasCall: boolean };
      /** No record counts its input, so it has no price. */
      lacksInput?: boolean;
      /** How many requests `usage` is the total of, where the client does not count them one by one. */
      totalOf?: number;
      /** The model answered, at least in part. */
      answered?: boolean;
      stopReason?: string;
      status?: number;
      error?: string;
      /** The client said that it would try again. */
      retried?: boolean;
      start?: Decision;
      end?: Decision;
      /** Equal for requests that carry the same conversation. */
      history?: string;
      /** Digests of all that it sent, and of what it sent before the model's last message. */
      lineage?: { whole: string; before: string };
      /** Equal for requests that open with the same message. Set where the client marks no threads. */
      conversation?: string;
      /** Equal for the attempts at one request. */
      span?: string;
      /** The wire protocol that its body is in, if not Messages. */
      protocol?: string;
      /** How much of the request's body this record holds. */
      body?: "exact" | "redacted" | "cut";
      /** What a body that is not exact lacks, as a sentence. */
      lacks?: string;
      /** Characters by source. */
      sizes?: SourceSizes;
      /** The prompt that this request is the first to carry. */
      opens?: Prompt & { digest: string };
      /** The client's own list of what it sent: the first `keep` messages of request `base`, then `tail`. */
      listing?: { shape?: string; base?: string; keep: number; tail: string[] };
      /** How the entries before its response differ from what was sent. `isWhole`: they lack nothing that was added. */
      rebuilt?: { missing: string; isWhole: boolean };
      /** The client copied it from another session. False where it is known not to have. */
      copied?: boolean;
      content?: { body?: string; prompt?: string; images?: string[]; envelope?: Envelope };
    }
  | {
      type: "output";
      ids: RequestIds;
      preview: string;
      whole: boolean;
      fingerprint?: OutputFingerprint;
      content?: OutputBlock[];
    }
  | { type: "answer"; preview: string; fingerprint?: OutputFingerprint; content?: OutputBlock[] }
  | {
      type: "call";
      call: string;
      tool: string;
      target: string;
      ids?: RequestIds;
      /** Equal for the calls of one round, where the round's request is not known. */
      batch?: string;
      position?: number;
      /** The call that made it, where the model did not do so itself. */
      parent?: string;
      /** No response asked for it, so it has no round of its own. */
      unasked?: boolean;
      /** 3: as the model wrote it; 2: as the client kept it; 1: perhaps cut or rewritten; 0: little or nothing. */
      quality: 0 | 1 | 2 | 3;
      /** Set where this is not the model's input: a hook gave it instead, or it is what the tool was started with. */
      stage?: "rewritten" | "started";
      /** The fields of its input that permission rules look at. */
      checked?: JsonObject;
      /** The response broke off inside this call. */
      cut?: boolean;
      /** The digest of the prompt that it hands to a subagent. */
      delegates?: string;
      delegatesTo?: string;
      fingerprint?: CallFingerprint;
      content?: unknown;
    }
  | {
      type: "result";
      call: string;
      isError?: boolean;
      /** The start and end of an error's text, which may say who stopped the call. */
      errorHead?: string;
      /** The text is what the model was given, not a summary or the tool's raw output. */
      asSent: boolean;
      /** The name of the side file that has the whole output. */
      spilledTo?: string;
      /** Of the text, by which it is told from reminders that the client appends to it. */
      extent?: Extent;
      fingerprint?: ResultFingerprint;
      content?: string;
      images?: string[];
    }
  /** What a call changed in its file, as the client worked it out. */
  | { type: "patch"; call: string; fingerprint?: PatchFingerprint; content?: Hunk[] }
  | {
      type: "gate";
      /** Left out by records that do not name their call. They belong to the latest that has the same `alias`. */
      call?: string;
      alias?: string;
      signals: Signals;
      durationMs?: number;
      /** How long the call waited for its approval, or that it began to wait here. */
      waitedMs?: number;
      waits?: boolean;
      /** It ran with other input than the model's, which this record does not give. */
      rewritten?: boolean;
      /** When the tool itself was started. */
      ranFrom?: number;
    }
  | (Omit<HookRun, "ref"> & {
      type: "hook";
      /** It printed nothing. */
      silent: boolean;
      /** The digest of what it gave the client for the model. */
      offered?: string;
      /** It is an entry in a list of the hooks that ran, and the run may have a record of its own as well. */
      listed?: boolean;
      /** The start of its error, by which two records of one run are matched. */
      complaint?: string;
      content?: { stdout: string; stderr: string };
    })
  /** How the subagent that a call started came to its end. */
  | { type: "delegated"; call: string; end: Decision }
  /** The call started a teammate that is a session of its own. */
  | { type: "spawned"; call: string; name: string; team?: string }
  | {
      type: "thread";
      agent?: string;
      role?: Thread["role"];
      phase?: string;
      /** The run of the workflow that started it. */
      run?: string;
      /** Set where the model did not start it itself. */
      start?: Decision;
      description?: string;
      parentCall?: string;
      promptDigest?: string;
      /** Set where the client started it for an end of its own, so that its requests are side requests. */
      purpose?: string;
    }
  /** `spilledTo` is the side file that has all of its text. */
  | { type: "mark"; mark: Mark; spilledTo?: string }
  /** The client's notice that a command in the background has ended. */
  | { type: "job"; job: string; exitCode: number; fingerprint?: ResultFingerprint }
  | { type: "gap"; gap: Gap }
  /** A row or a text that its reader does not know. An injection with the same `head` explains a text. */
  | { type: "unknown"; kind: "row" | "message" | "text"; name?: string; head?: string }
  | { type: "end"; decision: Decision }
  /** How the response before it fared. */
  | { type: "aftermath"; end?: Decision; overruledBy?: Decision }
  /** The US dollars that the turn may still spend. */
  | { type: "budget"; remaining: number }
  | {
      type: "entry";
      parent?: string;
      role?: string;
      /** The response that an assistant's entry is a part of. */
      message?: string;
      /** The call that it makes or answers. */
      calls?: string[];
      /** The conversation starts afresh here. */
      resets?: boolean;
      /** It is what a compaction left, and its parent is the opening that stays. */
      compacted?: boolean;
      /** A fork begins here, with all that was sent in the request of this link. */
      inherits?: string;
      /** Set where `content` is not the blocks of one message, but whole messages of this wire protocol. */
      protocol?: string;
      /** How many such messages. Where it is 0, `content` holds the request's tools. */
      messages?: number;
      sizes?: SourceSizes;
      content?: unknown[];
    }
  /** Its `entry` is its id, which the other facts of the span share. */
  | {
      type: "span";
      trace: string;
      parent?: string;
      role: "model" | "tool" | "agent" | "other";
      name: string;
      endedAt: number;
      signals?: Signals;
    }
  | { type: "blob"; hash: string; sizes?: SourceSizes; content?: unknown }
  | { type: "file"; name: string; content?: string }
  | {
      type: "injection";
      head: string;
      extent: Extent;
      parts: InjectedPart[];
      /** `content` is the file that it was made from, whole. */
      hasOriginal: boolean;
      content?: string;
    }
  /** The facts kept under `name` belong wherever those of `to` do. See ties.ts. */
  | { type: "tie"; name: string; to: string; strength: number }
  /** What the Reins that exported a step had concluded about it. See export/read.ts. */
  | {
      type: "exported";
      id: string;
      ofTurn?: Pick<Turn, "startedAt" | "start" | "end" | "marks" | "rewound">;
      ofThread?: Pick<Thread, "start">;
      ofRound?: Pick<Round, "turn" | "cost" | "estimated" | "undercounted" | "end" | "window" | "marks" | "retries">;
      ofCall?: Pick<ToolCall, "outcome" | "failed" | "check" | "decision" | "durationMs" | "waitedMs" | "heldMs">;
      /** A round's place in its session. */
      position?: number;
      hooks?: Omit<HookRun, "ref">[];
      alerts?: Alert[];
      /** The stores that it has passed through. */
      stores?: string[];
    }
  | { type: "snapshot"; home?: string; commit?: string; content?: HarnessFile[] };

export type ClaimOf<Type extends Claim["type"]> = Extract<Claim, { type: Type }>;

export function opensTurn({ midTurn, call }: ClaimOf<"prompt">): boolean {
  return !midTurn && !call;
}
