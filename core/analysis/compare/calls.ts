// What a call does, in a form that is equal for two calls that do the same, each in its own project.

import type { Action, Hunk } from "../../model/actions";
import type { ToolCall } from "../../model/calls";
import type { Round } from "../../model/rounds";
import { withoutScripts } from "../../model/timeline";
import { callDetail } from "../../session/details";
import { partsOf } from "../../session/fingerprints/edits";
import { compareText } from "../../util/collections";
import { object } from "../../util/json";
import { resolveFrom, withSlashes } from "../../util/recorded-paths";
import { type EditPlace, isSamePlace, placeOf } from "./places";
import type { Subject } from "./subject";

export interface ComparedCall {
  call: ToolCall;
  /** Left out where the call's input is not on record. */
  action?: Action;
  patch?: Hunk[];
  key: string;
  /** One for each of its edits. */
  places: EditPlace[];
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
      return action.edits.map((edit) => {
        const { removed, added } = partsOf(edit);
        const changed = [removed, added].map((lines) => subject.placeless(lines.join("\n")).trimEnd());
        return [file(edit.path ?? action.path), changed, edit.everywhere];
      });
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
    const refs = { input: call.refs.input, patch: call.refs.patch };
    const { action, input, patch } = callDetail({ ...call, refs }, subject.contexts.load);
    if (!action || input === null) return { call, key: call.tool, places: [] };
    const key = JSON.stringify([action.kind, essenceOf(subject, call.tool, action, input)]);
    const edits = action.kind === "edit" ? action.edits : [];
    const own = edits.length === 1 ? patch : undefined;
    const places = edits.map((edit) => placeOf(edit, own, (text) => subject.placeless(text)));
    return { call, action, patch, key, places };
  });
}

export function doSame(a: ComparedCall, b: ComparedCall): boolean {
  return a.key === b.key && a.places.every((place, index) => isSamePlace(place, b.places[index] ?? place));
}

/** Pairs the calls that do the same. Those of one round are made together, so their order does not count. */
export function matchCalls(a: ComparedCall[], b: ComparedCall[]): Map<ComparedCall, ComparedCall> {
  const open = new Set(b);
  const pairs = new Map<ComparedCall, ComparedCall>();
  for (const one of a) {
    const twin = [...open].find((other) =>
      one.action && other.action ? doSame(one, other) : other.call.tool === one.call.tool,
    );
    if (twin && open.delete(twin)) pairs.set(one, twin);
  }
  return pairs;
}
