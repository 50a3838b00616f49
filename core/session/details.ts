import { harnessNamed } from "../harnesses";
import type { Action, Hunk } from "../model/actions";
import type { ToolCall } from "../model/calls";
import type { OutputBlock } from "../model/claims";
import { type HookOutput, hookOutput, type LoadFact, loadAs } from "../model/facts";
import type { Round } from "../model/rounds";
import type { Turn } from "../model/session";
import { fingerprintCall } from "./fingerprints/call";
import { type CheckBasis, judgeCheck } from "./fingerprints/check";
import { fingerprintResult } from "./fingerprints/result";
import { plainText } from "./fingerprints/steady-text";
import { decidingLine } from "./fingerprints/summary";

/** What a check's verdict rests on. It came `later` where the call returned before the run had ended. */
export interface CheckDetail {
  basis?: CheckBasis | "later";
  line?: string;
}

export interface CallDetail {
  id: string;
  /** Null where no channel recorded it. */
  input: unknown;
  action?: Action;
  result?: string;
  /** In the result, as `data:` addresses. */
  images?: string[];
  /** False where `result` is the tool's own output, which may differ from what the model was given. */
  resultAsSent: boolean;
  /** The whole output, where the model got only its start. */
  fullOutput?: string;
  /** What it changed in its file. It is empty where the file stayed as it was. */
  patch?: Hunk[];
  /** Set only in a round's details. */
  grounds?: CheckDetail;
}

/** The texts of a round. `calls` follows the round's own list. */
export interface RoundDetail {
  output: OutputBlock[];
  calls: CallDetail[];
}

export function callDetail({ id, tool, refs }: ToolCall, load: LoadFact): CallDetail {
  const call = loadAs(load, "call", refs.input);
  const result = loadAs(load, "result", refs.result);
  return {
    id,
    input: call?.content ?? null,
    action: call && harnessNamed(call.harness).tools.describeCall(tool, call.content),
    result: result?.content,
    images: result?.images,
    resultAsSent: result?.asSent ?? false,
    fullOutput: loadAs(load, "file", refs.fullOutput)?.content,
    patch: loadAs(load, "patch", refs.patch)?.content,
  };
}

/** It is worked out again from the texts, which are masked wherever the session is. */
export function checkDetail({ tool, refs, outcome, failed, check }: ToolCall, load: LoadFact): CheckDetail | undefined {
  const call = loadAs(load, "call", refs.input);
  const content = loadAs(load, "result", refs.result)?.content;
  if (!call || content === undefined || outcome !== "ran") return undefined;
  const { tools, messages } = harnessNamed(call.harness);
  const asked = fingerprintCall(tool, call.content, tools);
  if (!asked.checkLine) return undefined;
  const output = content.slice(0, messages.appendedAt?.(content));
  const result = fingerprintResult(output, failed);
  const { check: own, basis } = judgeCheck(asked, result, failed);
  if (own !== check) return result.job ? { basis: "later" } : undefined;
  return {
    basis,
    line: basis === "summary" || basis === "unstarted" ? decidingLine(plainText(output), check) : undefined,
  };
}

export function roundOutput(round: Round, load: LoadFact): OutputBlock[] {
  return round.refs.output.flatMap(
    (ref) => (loadAs(load, "output", ref) ?? loadAs(load, "answer", ref))?.content ?? [],
  );
}

export function roundDetail(round: Round, load: LoadFact): RoundDetail {
  return {
    output: roundOutput(round, load),
    calls: round.toolCalls.map((call) => ({ ...callDetail(call, load), grounds: checkDetail(call, load) })),
  };
}

export interface TurnDetail {
  prompt: string;
  images?: string[];
  hooks: HookOutput[];
}

export function turnDetail({ ref, prompt, hooks }: Turn, load: LoadFact): TurnDetail {
  const typed = loadAs(load, "prompt", ref);
  const sent = loadAs(load, "request", ref)?.content;
  return {
    prompt: typed?.content ?? sent?.prompt ?? prompt,
    images: typed?.images ?? sent?.images,
    hooks: hooks.map((hook) => hookOutput(hook, load)),
  };
}
