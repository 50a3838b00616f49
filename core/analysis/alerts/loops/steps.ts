// A finished call as the detectors see it.

import type { Fact, FactOf } from "../../../model/facts";
import type { CallPrint, ResultPrint } from "../../../model/fingerprints";
import type { Ref, Round, ToolCall } from "../../../model/vocabulary";

export interface Step {
  call: ToolCall;
  round: Round;
  input: CallPrint;
  /** Left out where no channel recorded what came back. */
  result?: ResultPrint;
  /** Equal for the same call with the same result. */
  exchange?: string;
  /** The file that it reads or changes, else its target. */
  subject: string;
  failed: boolean;
  denied: boolean;
  /** It changed a file. */
  edited: boolean;
  /** It is a check that passed. */
  passed: boolean;
  /** The model was given the result as it is recorded. */
  asSent: boolean;
  errorHead?: string;
}

/** A file or a subagent's report may say anything, and so may the lines that the result of an edit quotes. */
function verdictOf({ kind, change }: CallPrint, result: ResultPrint | undefined): ResultPrint["verdict"] {
  if (change) return result?.opensWithError ? "error" : undefined;
  return kind === "shell" || kind === "other" ? result?.verdict : undefined;
}

function toStep(call: ToolCall, round: Round, input: CallPrint, answer: FactOf<"result"> | undefined): Step {
  // Telemetry names the class of an error, which is alike for quite different failures.
  const result = answer?.channel === "otel" && answer.isError && !answer.asSent ? undefined : answer?.print;
  const verdict = verdictOf(input, result);
  const failed = call.failed || call.outcome !== "ran" || verdict === "failed" || verdict === "error";
  return {
    call,
    round,
    input,
    result,
    exchange: result && `${input.digest}:${result.digest}`,
    subject: input.path ?? call.target,
    failed,
    denied: call.outcome === "denied" || (failed && result?.refused === true),
    edited: input.change !== undefined && !failed,
    passed: !call.failed && call.outcome === "ran" && (verdict === "passed" || (input.checks === true && !failed)),
    asSent: answer?.asSent ?? false,
    errorHead: answer?.errorHead,
  };
}

export function stepReader(facts: readonly Fact[]): (round: Round) => Step[] {
  const keyOf = (ref: Ref): string => `${ref[0]}:${ref[1]}`;
  const byRef = new Map(
    facts.filter((fact) => fact.type === "call" || fact.type === "result").map((fact) => [keyOf(fact.ref), fact]),
  );
  const find = (ref: Ref | undefined): Fact | undefined => ref && byRef.get(keyOf(ref));
  return (round) =>
    round.toolCalls.flatMap((call) => {
      const [asked, answer] = [find(call.refs.input), find(call.refs.result)];
      if (call.outcome === "pending" || call.outcome === "never_ran") return [];
      // A script that went well is judged by the calls that it made.
      if (call.outcome === "ran" && !call.failed && round.toolCalls.some(({ parent }) => parent === call.id)) return [];
      if (asked?.type !== "call" || !asked.print) return [];
      return toStep(call, round, asked.print, answer?.type === "result" ? answer : undefined);
    });
}
