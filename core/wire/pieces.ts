// A request's body, cut into pieces by where each came from.

import { valueText } from "../actions";
import type { Harness, TextPiece } from "../harness";
import { type JsonObject, objects, text } from "../json";
import type { Piece, SourceSizes } from "../vocabulary";
import { blocksOf, contentText } from "./anthropic-messages";

type BlockPiece = TextPiece & Pick<Piece, "action">;

function blockPieces(block: JsonObject, role: string, harness: Harness, toolNames: Map<unknown, string>): BlockPiece[] {
  if (block.type === "tool_result") {
    return [
      { text: contentText(block.content), source: { kind: "tool_result" }, label: toolNames.get(block.tool_use_id) },
    ];
  }
  if (role !== "assistant") {
    if (block.type === "text") return harness.splitText(text(block.text) ?? "", role);
    return [{ text: contentText([block]), source: { kind: "user" }, label: text(block.type) }];
  }
  const source = { kind: "model" } as const;
  if (block.type === "tool_use") {
    const tool = text(block.name) ?? "tool";
    toolNames.set(block.id, tool);
    return [{ text: valueText(block.input), source, label: tool, action: harness.describeCall(tool, block.input) }];
  }
  if (block.type === "thinking" || block.type === "redacted_thinking") {
    return [{ text: text(block.thinking) ?? "", source, label: "thinking" }];
  }
  return [{ text: contentText([block]), source }];
}

function toolPiece(tool: JsonObject): Piece {
  const { name, description, cache_control: _marker, ...definition } = tool;
  const label = text(name);
  return {
    text: `${text(description) ?? ""}\n\n${JSON.stringify(definition)}`.trimStart(),
    source: { kind: label?.startsWith("mcp__") ? "mcp" : "tool_definition" },
    certainty: "inferred",
    part: "tools",
    label,
  };
}

export function requestPieces(body: JsonObject, harness: Harness): Piece[] {
  const toolNames = new Map<unknown, string>();
  return [
    ...blocksOf(body.system).map(
      (block): Piece => ({
        text: contentText([block]),
        source: { kind: "system_prompt" },
        certainty: "inferred",
        part: "system",
      }),
    ),
    ...objects(body.tools).map(toolPiece),
    ...objects(body.messages).flatMap((message, index) =>
      blocksOf(message.content)
        .flatMap((block) => blockPieces(block, text(message.role) ?? "user", harness, toolNames))
        .map((piece): Piece => ({ ...piece, certainty: "inferred", part: "messages", message: index })),
    ),
  ];
}

/** Characters by source. */
export function requestSizes(body: JsonObject, harness: Harness): SourceSizes {
  const sizes: SourceSizes = {};
  for (const { source, text } of requestPieces(body, harness)) {
    sizes[source.kind] = (sizes[source.kind] ?? 0) + text.length;
  }
  return sizes;
}
