import type { Action } from "../../model/actions";
import { otherAction } from "../../model/actions";
import type { Claim } from "../../model/claims";
import { describeCall as describeAnyCall } from "../../protocols/generic";
import { sentResult } from "../../protocols/generic/logged-events";
import { patchAction } from "../../protocols/generic/patches";
import { saidClaims } from "../../protocols/wire/claims";
import { object, text } from "../../util/json";

const PLAIN_TOOLS = ["bash", "powershell", "view", "create", "edit", "str_replace", "str_replace_editor"];
const TELLING_FIELDS = ["pattern", "query", "url", "skill", "question", "intent", "path", "shellId"];
const MARKER_CHARS = 400;
/** A command that fails is a success to the client, which ends its output with a marker. */
const BAD_EXIT = /<(?:exited|shellId: \S+ completed) with exit code -?[1-9]\d*>\s*$/;

export function describeCall(tool: string, input: unknown): Action {
  const fields = object(input);
  const prompt = text(fields.prompt);
  const plain = PLAIN_TOOLS.includes(tool) ? describeAnyCall(tool, input) : undefined;
  // Its tools refuse to write over a file.
  if (plain) return plain.kind === "write" ? { ...plain, creates: true } : plain;
  if (tool === "task" && prompt)
    return { kind: "delegate", agent: text(fields.agent_type), description: text(fields.description), prompt };
  const patch = tool === "apply_patch" ? patchAction(text(input) ?? text(fields.input) ?? "") : undefined;
  return patch ?? otherAction(input, TELLING_FIELDS);
}

/** The answer to a question that the model asked. */
export function typedIn(result: string): [start: number, end: number][] {
  const start = result.match(/^User (responded|selected): (?=\S)/)?.[0].length;
  return start ? [[start, result.length]] : [];
}

export function readResult(call: string, content: string, isError: boolean): Claim[] {
  return [
    sentResult(call, content, isError, BAD_EXIT.test(content.slice(-MARKER_CHARS))),
    ...saidClaims(call, content, typedIn(content)),
  ];
}
