// What a call does, in a form that is equal for two calls that do the same, each in its own project.

import type { Action } from "../../model/actions";
import { withoutScripts } from "../../model/timeline";
import type { Round, ToolCall } from "../../model/vocabulary";
import { callDetail } from "../../session/details";
import { changedLines } from "../../session/fingerprints/call";
import { compareText } from "../../util/collections";
import { object } from "../../util/json";
import { resolveFrom, withSlashes } from "../../util/recorded-paths";
import type { Subject } from "./subject";

export interface ComparedCall {
  call: ToolCall;
  /** Left out where the call's input is not on record. */
  action?: Action;
  key: string;
}

function essenceOf(subject: Subject, tool: string, action: Action, input: unknown): unknown[] {
  const { project } = subject.session;
  const file = (path: string): string =>
    subject.withoutScratch(project ? resolveFrom(project, path) : withSlashes(path));
  const local = (text: string): string =>
    subject
      .withoutScratch(text)
      .trim()
      .replace(/^cd (["']?)<project>\/?\1 && /, "")
      .replace(/<project>[\\/](?=[\w.*])/g, "")
      .replace(/<project>\/?/g, ".");
  switch (action.kind) {
    case "shell":
      return [local(action.command)];
    case "read": {
      // Its figures say which lines.
      const range = Object.entries(object(input)).filter(([, value]) => typeof value === "number");
      return [file(action.path), range.sort(([a], [b]) => compareText(a, b))];
    }
    case "edit":
      return action.edits.map((edit) => [
        file(edit.path ?? action.path),
        changedLines(edit).map((lines) => subject.placeless(lines).trimEnd()),
      ]);
    case "write":
      return [file(action.path), subject.placeless(action.content).trimEnd()];
    case "delegate":
      return [action.agent, local(action.prompt)];
    case "checklist":
      return action.items;
    case "other":
      return [tool, action.fields.map(({ name, value }) => `${name}: ${local(value)}`).sort(compareText)];
  }
}

/** The model's comments on a call do not count. */
export function comparedCalls(subject: Subject, { toolCalls }: Round): ComparedCall[] {
  return withoutScripts(toolCalls).map((call) => {
    const { action, input } = callDetail({ ...call, refs: { input: call.refs.input } }, subject.contexts.load);
    if (!action || input === null) return { call, key: call.tool };
    return { call, action, key: JSON.stringify([action.kind, essenceOf(subject, call.tool, action, input)]) };
  });
}

/** Pairs the calls that do the same. Those of one round are made together, so their order does not count. */
export function matchCalls(a: ComparedCall[], b: ComparedCall[]): Map<ComparedCall, ComparedCall> {
  const open = new Set(b);
  const pairs = new Map<ComparedCall, ComparedCall>();
  for (const one of a) {
    const twin = [...open].find((other) =>
      one.action && other.action ? other.key === one.key : other.call.tool === one.call.tool,
    );
    if (twin && open.delete(twin)) pairs.set(one, twin);
  }
  return pairs;
}
