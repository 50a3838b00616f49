// The texts of a request that may be changed, where they stand in its own wire protocol.

import type { Piece } from "../../model/context";
import { isObject, type JsonObject, list, object, objects, text } from "../../util/json";

/** Providers refuse an empty text or message, and to drop a message could part a call from its result. */
export const NO_CONTENT = "(no content)";

export interface Slot {
  text: string;
  part: Piece["part"];
  message?: number;
  /** The tool that it describes. */
  tool?: string;
  write(changed: string): void;
}

type Place = Omit<Slot, "text" | "write">;

const isBlank = (value: string): boolean => value.trim() === "";

/** Takes a block out, and leaves its cache marker with a neighbour. False where it is the only one. */
function dropBlock(holder: JsonObject, blocks: unknown[], block: JsonObject): boolean {
  const index = blocks.indexOf(block);
  const neighbour = blocks[index - 1] ?? blocks[index + 1];
  if (!isObject(neighbour) || /thinking/.test(String(neighbour.type))) return false;
  if (block.cache_control) neighbour.cache_control ??= block.cache_control;
  blocks.splice(index, 1);
  // A client may label a message's blocks by their places.
  list(object(holder.internal_chat_message_metadata_passthrough).content_item_kinds).splice(index, 1);
  return true;
}

/** A field that holds one text or a list of blocks. */
function contentSlots(holder: JsonObject, field: string, place: Place): Slot[] {
  const content = holder[field];
  const empty = (target: JsonObject, key: string): void => {
    if (place.part === "system") delete holder[field];
    else target[key] = NO_CONTENT;
  };
  if (typeof content === "string") {
    const write = (changed: string): void => {
      if (isBlank(changed)) empty(holder, field);
      else holder[field] = changed;
    };
    return [{ ...place, text: content, write }];
  }
  return objects(content).flatMap((block) => {
    if (block.type === "tool_result") return contentSlots(block, "content", place);
    const write = (changed: string): void => {
      if (!isBlank(changed)) block.text = changed;
      else if (!dropBlock(holder, list(content), block)) empty(block, "text");
    };
    return typeof block.text === "string" ? [{ ...place, text: block.text, write }] : [];
  });
}

/** The descriptions of tools and of their parameters, however deep a protocol keeps them. */
function descriptionSlots(value: unknown, tool?: string): Slot[] {
  if (Array.isArray(value)) return value.flatMap((item) => descriptionSlots(item, tool));
  if (!isObject(value)) return [];
  const name = text(value.name) ?? tool;
  const write = (changed: string): void => {
    value.description = isBlank(changed) ? NO_CONTENT : changed;
  };
  return Object.entries(value).flatMap(([key, field]): Slot[] => {
    if (key === "description" && typeof field === "string") return [{ part: "tools", tool: name, text: field, write }];
    return /^(default|const|enum|(input_)?examples)$/.test(key) ? [] : descriptionSlots(field, name);
  });
}

/** In the order in which providers cache them. The model's calls and its thinking are not among them. */
export function slotsOf(body: JsonObject): Slot[] {
  const messages = objects(body.messages ?? body.input);
  return [
    ...descriptionSlots([body.tools, messages.map((item) => (item.type === "additional_tools" ? item.tools : []))]),
    ...["system", "instructions"].flatMap((field) => contentSlots(body, field, { part: "system" })),
    ...(typeof body.input === "string" ? contentSlots(body, "input", { part: "messages", message: 0 }) : []),
    ...messages.flatMap((item, message) =>
      item.type === "reasoning"
        ? []
        : contentSlots(item, "output" in item ? "output" : "content", { part: "messages", message }),
    ),
  ];
}
