import { harnessNamed } from "../harnesses";
import type { Action } from "../model/actions";
import { type HookOutput, hookOutput, type LoadFact, loadAs, type OutputBlock } from "../model/facts";
import type { Round, ToolCall, Turn } from "../model/vocabulary";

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
  };
}

function roundOutput(round: Round, load: LoadFact): OutputBlock[] {
  return round.refs.output.flatMap(
    (ref) => (loadAs(load, "output", ref) ?? loadAs(load, "answer", ref))?.content ?? [],
  );
}

export function roundDetail(round: Round, load: LoadFact): RoundDetail {
  return {
    output: roundOutput(round, load),
    calls: round.toolCalls.map((call) => callDetail(call, load)),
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
