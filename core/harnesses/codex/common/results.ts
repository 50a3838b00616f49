// What came back from a call, without the figures that Codex puts around it and that differ from run to run.

import type { Claim } from "../../../model/claims";
import { number, object, parseJson, text } from "../../../util/json";
import { inScript } from "./names";
import { refusalIn } from "./refusals";

const ERROR_HEAD = 600;
const ERROR_TAIL = 300;

const SCRIPT = /^Script (completed|failed|terminated|running.*)\nWall time.*\nOutput:\n*/;
const HEADING = /^(?:Command|Chunk ID|Wall time|Exit code): /;
const OWN_ERROR = /^(?:\w+ (?:verification )?failed\b|execution error: |aborted by user)/;
const SCRIPT_ERROR = /(?:^|\n)Script error:\n/;

interface Output {
  said: string;
  /** Left out where the text does not tell. */
  isError?: boolean;
}

export function commandOutput(said: string, exitCode: number | undefined): Output {
  return {
    said: exitCode ? `Exit code ${exitCode}\n${said}` : said,
    isError: exitCode === undefined ? undefined : exitCode !== 0,
  };
}

function outputOf(result: string): Output {
  const end = HEADING.test(result) ? result.indexOf("\nOutput:\n") : -1;
  if (end >= 0) {
    const heading = result.slice(0, end);
    const code = heading.match(/^(?:Process exited with code|Exit code:) (-?\d+)$/m)?.[1];
    const running = heading.match(/^Process running.*/m)?.[0];
    return commandOutput((running ? `${running}\n` : "") + result.slice(end + "\nOutput:\n".length), number(code));
  }
  const { output, exit_code, metadata } = object(result.startsWith("{") ? parseJson(result) : undefined);
  const code = number(exit_code ?? object(metadata).exit_code);
  if (code !== undefined) return commandOutput(text(output) ?? "", code);
  return { said: result, isError: OWN_ERROR.test(result) || refusalIn(headOf(result)) ? true : undefined };
}

function headOf(said: string): string {
  return said.length > ERROR_HEAD + ERROR_TAIL ? `${said.slice(0, ERROR_HEAD)} … ${said.slice(-ERROR_TAIL)}` : said;
}

export function resultClaim(call: string, { said, isError }: Output, asSent: boolean, cause = said): Claim {
  return { type: "result", call, isError, errorHead: isError ? headOf(cause) : undefined, asSent, content: said };
}

function callResult(call: string, output: Output, asSent: boolean): Claim[] {
  const refusal = output.isError ? refusalIn(headOf(output.said)) : undefined;
  const content = { stdout: "", stderr: refusal?.reason ?? "" };
  const run: Claim = {
    type: "hook",
    event: "PreToolUse",
    call,
    outcome: "blocked",
    silent: false,
    leads: false,
    content,
  };
  return [resultClaim(call, output, asSent), ...(refusal?.by === "hook" ? [run] : [])];
}

/** A script ends with the error of the call that it did not catch, and often prints just what its one call gave. */
function scriptResult(call: string, state: string, printed: string, asSent: boolean): Claim[] {
  if (state === "failed") {
    const error = printed.split(SCRIPT_ERROR).at(-1) ?? "";
    const isOfCall = !/^\w*Error\b/.test(error) || outputOf(error).isError;
    return [
      resultClaim(call, { said: printed, isError: true }, asSent, error),
      ...(isOfCall ? callResult(inScript(call), { said: error, isError: true }, asSent) : []),
    ];
  }
  if (state !== "completed") return [resultClaim(call, { said: `Script ${state}\n${printed}` }, asSent)];
  const hidesRefusal = /blocked by PreToolUse hook|Rejected\(|rejected|approval request failed/.test(printed);
  return [
    resultClaim(call, { said: printed, isError: false }, asSent),
    { type: "gate", call, signals: { ranToItsEnd: !hidesRefusal } },
    ...callResult(inScript(call), outputOf(printed), asSent),
  ];
}

export function readResult(call: string, result: string, isError: boolean, asSent = true): Claim[] {
  const [heading, state] = result.match(SCRIPT) ?? [];
  if (heading && state) return scriptResult(call, state, result.slice(heading.length), asSent);
  const output = outputOf(result);
  return callResult(call, isError ? { ...output, isError } : output, asSent);
}
