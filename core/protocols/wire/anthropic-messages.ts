// The Anthropic Messages protocol: its bodies, its event stream and its usage figures.

import { hash } from "node:crypto";
import type { Extras } from "../../model/pricing";
import type { Usage } from "../../model/usage";
import { isObject, type JsonObject, list, number, object, objects, parseJson, text } from "../../util/json";
import { errorText, eventsOf, isStream } from "./events";
import type { Protocol, Reply } from "./protocol";

export function isMessagesPath(path: string): boolean {
  return /\/messages(\?|$)/.test(path);
}

/** A message's content or a system prompt as blocks, whether it was written as blocks or as one string. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objects(content);
}

export function textsOf(content: unknown): string[] {
  return blocksOf(content).flatMap((block) => (block.type === "text" ? (text(block.text) ?? []) : []));
}

/** Content as a person would read it, with a short stand-in for each block that is not text. */
export function contentText(content: unknown): string {
  return blocksOf(content)
    .map((block) => {
      if (block.type === "text") return text(block.text) ?? "";
      if (block.type === "image" || block.type === "document") return `[${block.type}]`;
      return block.type === "tool_reference" ? `[the tool ${block.tool_name}]` : JSON.stringify(block);
    })
    .join("\n");
}

/** The messages after the model's last one: what is new in this request. */
export function newMessages(body: JsonObject): JsonObject[] {
  const messages = objects(body.messages);
  return messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
}

/** How many messages come before the model's last response, which in some protocols is several messages. */
export function repeatedCount(messages: JsonObject[]): number {
  const last = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.findLastIndex(({ role }, index) => index < last && role !== "assistant") + 1;
}

const count = (field: unknown): number => Math.max(0, Math.round(number(field) ?? 0));

function tokensOf(value: JsonObject): { usage: Usage; longCacheWrite?: number } {
  return {
    usage: {
      input: count(value.input_tokens),
      output: count(value.output_tokens),
      cacheRead: count(value.cache_read_input_tokens),
      cacheWrite: count(value.cache_creation_input_tokens),
    },
    longCacheWrite: count(object(value.cache_creation).ephemeral_1h_input_tokens) || undefined,
  };
}

export function readUsage(value: unknown): { usage?: Usage; longCacheWrite?: number; extras?: Extras } {
  if (!isObject(value)) return {};
  const searches = count(object(value.server_tool_use).web_search_requests);
  const inner = objects(value.iterations)
    .filter(({ type }) => type === "advisor_message" || type === "compaction")
    .map((iteration) => ({ model: text(iteration.model), ...tokensOf(iteration) }));
  const extras: Extras = {
    ...(value.speed === "fast" && { fast: true }),
    ...(value.inference_geo === "us" && { regional: true }),
    ...(searches > 0 && { searches }),
    ...(inner.length > 0 && { inner }),
  };
  return { ...tokensOf(value), ...(Object.keys(extras).length > 0 && { extras }) };
}

function canonical(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(canonical);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).filter((key) => key !== "cache_control");
  return Object.fromEntries(keys.sort().map((key) => [key, canonical(value[key])]));
}

/** The same for a message however its keys are ordered and wherever the cache marker sits. */
export function canonicalJson(message: JsonObject): string {
  return JSON.stringify(canonical({ ...message, content: blocksOf(message.content) }));
}

export function messageHash(message: JsonObject): string {
  return hash("sha256", canonicalJson(message));
}

/** Tells conversations apart by their length and their last message. */
export function historyKey(length: number, lastHash: string): string {
  return `${length}:${lastHash.slice(0, 16)}`;
}

function definedFields(value: unknown): JsonObject {
  return Object.fromEntries(Object.entries(object(value)).filter(([, field]) => field !== null));
}

interface OpenBlock {
  block: JsonObject;
  json: string;
  closed: boolean;
}

function applyDelta(open: OpenBlock, delta: JsonObject): void {
  for (const field of ["text", "thinking", "signature"]) {
    const piece = text(delta[field]);
    if (piece) open.block[field] = (text(open.block[field]) ?? "") + piece;
  }
  open.json += text(delta.partial_json) ?? "";
  if (delta.citation) open.block.citations = [...list(open.block.citations), delta.citation];
}

function readStream(stream: string): Reply {
  let message: JsonObject = {};
  let error: string | undefined;
  const blocks = new Map<unknown, OpenBlock>();
  for (const event of eventsOf(stream)) {
    const open = blocks.get(event.index);
    if (event.type === "message_start") message = object(event.message);
    else if (event.type === "content_block_start") {
      blocks.set(event.index, { block: object(event.content_block), json: "", closed: false });
    } else if (event.type === "content_block_delta" && open) applyDelta(open, object(event.delta));
    else if (event.type === "content_block_stop" && open) open.closed = true;
    else if (event.type === "message_delta") {
      const usage = { ...object(message.usage), ...definedFields(event.usage) };
      message = { ...message, ...object(event.delta), usage };
    } else if (event.type === "error") error = errorText(event) ?? "error event in the stream";
  }

  const parts = [...blocks.values()];
  const content = parts.map(({ block, json }) => (json ? { ...block, input: parseJson(json) ?? json } : block));
  const cut = parts.find(({ block, closed }) => !closed && block.type === "tool_use");
  return { message: { ...message, content }, cutCall: text(cut?.block.id), error };
}

function readReply(body: string, contentType: string | undefined): Reply {
  if (isStream(body, contentType)) return readStream(body);
  const json = object(parseJson(body));
  return Array.isArray(json.content) ? { message: json } : { message: {}, error: errorText(json) };
}

export const anthropicMessages: Protocol = {
  name: "anthropic-messages",
  requestIdHeader: "request-id",
  isOwn: isMessagesPath,
  asMessages: (body) => body,
  partsOf: ({ system = null, tools, messages }) => ({ system, tools: list(tools), messages: list(messages) }),
  readReply,
};

/** A key that JSON leaves out, so that a message has one hash whether or not its channel kept the image. */
const ADDRESS = Symbol("address");
/** No SVG, which is a document, and no address that a browser would fetch. */
const SHOWABLE = /^data:image\/(png|jpeg|gif|webp);base64,./;

/** An image of another protocol as a Messages block. */
export function imageBlock(address: unknown): JsonObject {
  return { type: "image", [ADDRESS]: address };
}

function addressOf(block: JsonObject & { [ADDRESS]?: unknown }): string | undefined {
  const { media_type, data } = object(block.source);
  return text(block[ADDRESS]) ?? (text(data) && `data:${media_type};base64,${data}`);
}

export function imagesIn(content: unknown): string[] | undefined {
  const addresses = objects(content).flatMap((block) => (block.type === "image" ? (addressOf(block) ?? []) : []));
  const showable = addresses.filter((address) => SHOWABLE.test(address));
  return showable.length > 0 ? showable : undefined;
}
