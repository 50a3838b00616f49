// Edits every text in parsed JSON. What was streamed in fragments is edited as the one text that they add up to.

import { append } from "../collections";
import { isObject, type JsonObject } from "../json";
import { type Editor, edited } from "./vocabulary";

/** The fields of a delta that continue a text, and the text that each continues. */
const CONTINUED = new Map([
  ...["text", "texts", "content", "delta"].map((field) => [field, "text"] as const),
  ...["partial_json", "arguments", "argumentsDelta", "args"].map((field) => [field, "input"] as const),
  ...["thinking", "reasoning", "reasoning_content", "refusal", "signature"].map((field) => [field, field] as const),
]);
const STREAMED_FIELD = /^(delta|candidates)$/;
const STREAMED_TYPE = /(delta|chunks)$/;
const BLOCK_START = /block[_-]start$/;

/** It has had its edits, as part of a longer text. */
class Fragment {
  constructor(public text: string) {}
}

class Streams {
  readonly lanes = new Map<string, Fragment[]>();
  private readonly blocks = new Map<string, number>();

  /** Puts a `Fragment` in the place of each. `outer` is the block that the enclosing objects name. */
  collect(value: unknown, outer = "", isWithin = false): void {
    if (Array.isArray(value)) for (const item of value) this.collect(item, outer, isWithin);
    if (!isObject(value)) return;
    const place = [value.item_id, value.output_index, value.content_index, value.summary_index, value.index];
    const block = outer + place.filter((part) => typeof part !== "object" && part !== undefined).join();
    const type = typeof value.type === "string" ? value.type : "";
    if (BLOCK_START.test(type)) this.blocks.set(block, (this.blocks.get(block) ?? 0) + 1);
    const isStreamed = isWithin || STREAMED_TYPE.test(type);
    for (const [field, own] of Object.entries(value)) {
      const lane = isStreamed && CONTINUED.get(field);
      const taken = (part: unknown): unknown => {
        if (typeof part !== "string") return part;
        const fragment = new Fragment(part);
        append(this.lanes, `${lane} ${block} ${this.blocks.get(block)}`, fragment);
        return fragment;
      };
      this.collect(own, block, isStreamed || STREAMED_FIELD.test(field));
      if (lane) value[field] = Array.isArray(own) ? own.map(taken) : taken(own);
      // They spell out the answer once more, token by token.
      if (field === "logprobs" && typeof own === "object") value[field] = Array.isArray(own) ? [] : null;
    }
  }
}

/** A replacement goes into the fragment in which what it replaces began. */
function editLane(fragments: Fragment[], field: string, editor: Editor): void {
  const edits = editor(fragments.map(({ text }) => text).join(""), field);
  let [from, next] = [0, 0];
  for (const fragment of fragments) {
    const to = from + fragment.text.length;
    const own = [];
    for (let edit = edits[next]; edit && edit.start < to; edit = edits[++next]) {
      own.push({
        start: Math.max(0, edit.start - from),
        end: edit.end - from,
        text: edit.start < from ? "" : edit.text,
      });
      if (edit.end > to) break;
    }
    fragment.text = edited(fragment.text, own);
    from = to;
  }
}

/** In `{key: "password", value: …}`, as telemetry and many configs have it, the value goes by that name. */
function fieldOf(holder: JsonObject, key: string, outer: string): string {
  if (key === "stringValue") return outer;
  const name = key === "value" ? (holder.key ?? holder.name) : undefined;
  return typeof name === "string" ? name : key;
}

function isHunk(value: JsonObject): value is JsonObject & { lines: string[] } {
  return "oldStart" in value && Array.isArray(value.lines) && value.lines.every((line) => typeof line === "string");
}

/** Each side of a diff is edited as the text that it is, since a name may stand on the line above its secret. */
function editHunkLines(lines: string[], editor: Editor): string[] {
  const rows = lines.map((line) => {
    const sign = line.match(/^[ +-]/)?.[0] ?? "";
    return { sign, fragment: new Fragment(`${line.slice(sign.length)}\n`) };
  });
  for (const other of "+-")
    editLane(
      rows.flatMap(({ sign, fragment }) => (sign === other ? [] : fragment)),
      "",
      editor,
    );
  return rows.map(({ sign, fragment }) => sign + fragment.text.replace(/\n$/, ""));
}

export function editJson(value: unknown, editor: Editor, field = ""): unknown {
  if (typeof value === "string") return edited(value, editor(value, field));
  if (Number.isSafeInteger(value)) return Number(editJson(String(value), editor, field)) || 0;
  if (value instanceof Fragment) return value.text;
  if (Array.isArray(value)) return value.map((item) => editJson(item, editor, field));
  return isObject(value) ? editFields(value, editor, field) : value;
}

/** `editValue` edits what each field holds. */
export function editFields(value: JsonObject, editor: Editor, field: string, editValue = editJson): JsonObject {
  return Object.fromEntries(
    Object.keys(value).map((key) => [
      edited(key, editor(key, "")),
      key === "lines" && isHunk(value)
        ? editHunkLines(value.lines, editor)
        : editValue(value[key], editor, fieldOf(value, key, field)),
    ]),
  );
}

/** For the events of a stream, or the rows of a log, in their order. It uses them up. */
export function editEvents(events: unknown[], editor: Editor): unknown[] {
  const streams = new Streams();
  streams.collect(events);
  for (const [lane, fragments] of streams.lanes) editLane(fragments, lane.split(" ", 1).join(), editor);
  return events.map((event) => editJson(event, editor));
}
