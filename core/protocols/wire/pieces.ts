// A request's body, cut into pieces by where each came from.

import { inputText } from "../../model/actions";
import type { Piece } from "../../model/context";
import type { Harness, TextPiece } from "../../model/interfaces/harness";
import type { SourceSizes } from "../../model/sources";
import { extended } from "../../util/collections";
import { flag, type JsonObject, objects, text } from "../../util/json";
import { blocksOf, contentText } from "./anthropic-messages";

/** Tells the parts of a text apart. A harness does so by its markers, and a session's records do better. */
export interface Splitter {
  splitText(text: string, role: string, label?: string): TextPiece[];
  appendedAt?(result: string, call: string | undefined): number | undefined;
}

type Draft = TextPiece & Pick<Piece, "action" | "call">;

/** A result, cut where it quotes a person. */
function withTyped(result: Draft, typed: [start: number, end: number][]): Draft[] {
  if (typed.length === 0) return [result];
  const cuts = [0, ...typed.flat()];
  return cuts.flatMap((start, index): Draft[] => {
    const text = result.text.slice(start, cuts[index + 1]);
    if (text === "") return [];
    return [
      index % 2
        ? { text, source: { kind: "user" }, label: `reply to ${result.label ?? "a call"}` }
        : { ...result, text },
    ];
  });
}

class BlockReader {
  private readonly calls = new Map<string | undefined, Draft>();

  constructor(
    private readonly harness: Harness,
    private readonly splitter: Splitter,
    /** Where reminders have system messages of their own, none is appended to a result. */
    private readonly hasSystemMessages: boolean,
  ) {}

  read(block: JsonObject, role: string): Draft[] {
    if (block.type === "tool_result") return this.result(block);
    if (role === "assistant") return [this.modelBlock(block)];
    if (block.type === "text") return this.splitter.splitText(text(block.text) ?? "", role, text(block.label));
    return [{ text: contentText([block]), source: { kind: "user" }, label: text(block.type) }];
  }

  private result(block: JsonObject): Draft[] {
    const call = text(block.tool_use_id);
    const whole = contentText(block.content);
    const end = (this.hasSystemMessages ? undefined : this.splitter.appendedAt?.(whole, call)) ?? whole.length;
    const { action, label } = this.calls.get(call) ?? {};
    const source = { kind: "tool_result", path: action?.kind === "read" ? action.path : undefined } as const;
    const refusal = flag(block.is_error) ? this.harness.messages.refusingHook?.(whole) : undefined;
    const appended = end < whole.length ? this.splitter.splitText(whole.slice(end), "system") : [];
    const own = { text: whole.slice(0, end), source, label, ...refusal };
    const typed = this.harness.messages.typedIn?.(own.text, flag(block.is_error)) ?? [];
    return [...withTyped(own, typed), ...appended].map((piece) => extended(piece, { call }));
  }

  private modelBlock(block: JsonObject): Draft {
    const source = { kind: "model" } as const;
    if (block.type === "thinking" || block.type === "redacted_thinking")
      return { text: text(block.thinking) ?? "", source, label: "thinking" };
    if (block.type !== "tool_use") return { text: contentText([block]), source };
    const tool = text(block.name) ?? "tool";
    const piece = {
      text: inputText(block.input),
      source,
      label: tool,
      call: text(block.id),
      action: this.harness.tools.describeCall(tool, block.input),
    };
    this.calls.set(piece.call, piece);
    return piece;
  }
}

function toolPiece(tool: JsonObject): Draft {
  const { name, description, cache_control: _marker, ...definition } = tool;
  const label = text(name);
  const kind = label?.startsWith("mcp__") ? "mcp" : "tool_definition";
  return { text: `${label}: ${text(description) ?? ""}\n\n${JSON.stringify(definition)}`, source: { kind }, label };
}

export const hasSystemMessages = (messages: JsonObject[]): boolean => messages.some(({ role }) => role === "system");

export function requestPieces(body: JsonObject, harness: Harness, splitter: Splitter = harness.messages): Piece[] {
  const messages = objects(body.messages);
  const reader = new BlockReader(harness, splitter, hasSystemMessages(messages));
  const placed = (part: Piece["part"], message?: number) => (draft: Draft) => ({
    certainty: "inferred" as const,
    ...draft,
    part,
    message,
  });
  const system = blocksOf(body.system).map(
    (block): Draft => ({ text: contentText([block]), source: { kind: "system_prompt" } }),
  );
  return [
    ...system.map(placed("system")),
    ...objects(body.tools).map(toolPiece).map(placed("tools")),
    ...messages.flatMap(({ content, role }, index) =>
      blocksOf(content)
        .flatMap((block) => reader.read(block, text(role) ?? "user"))
        .map(placed("messages", index)),
    ),
  ].map((piece, group) => Object.assign(piece, { group }));
}

/** Characters by source. */
export function sizesOf(pieces: Piece[]): SourceSizes {
  const sizes: SourceSizes = {};
  for (const { source, text } of pieces) {
    sizes[source.kind] = (sizes[source.kind] ?? 0) + text.length;
  }
  return sizes;
}

export function requestSizes(body: JsonObject, harness: Harness): SourceSizes {
  return sizesOf(requestPieces(body, harness));
}
