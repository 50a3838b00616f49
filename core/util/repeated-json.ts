// A request repeats the messages and tools of the one before. Their bytes are only compared, and they are parsed to
// the very same objects, so that what is worked out from one can be kept with it.

import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { isObject, type JsonObject, parseJson } from "./json";

const KEPT_BYTES = 32 * 1024 * 1024;
/** What it takes to keep an item, besides its bytes. */
const ITEM_BYTES = 256;
const LONG_TEXT_BYTES = 1024;
const IDLE_MS = 10 * 60_000;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x22, 0x5c, 0x5b, 0x5d, 0x7b, 0x7d];

/** An object or a long text in a field of the request, or an object in a list there. */
interface Item {
  key: string;
  bytes: Buffer;
  value: unknown;
  /** The key of the one that last came after it. */
  next?: string;
}

const items = new LRUCache<string, Item>({
  maxSize: KEPT_BYTES,
  sizeCalculation: ({ bytes }) => bytes.length + ITEM_BYTES,
});
let idle: NodeJS.Timeout | undefined;

function closingQuote(bytes: Buffer, opening: number): number {
  for (let at = bytes.indexOf(QUOTE, opening + 1); at >= 0; at = bytes.indexOf(QUOTE, at + 1)) {
    let slashes = 0;
    while (bytes[at - slashes - 1] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at;
  }
  return bytes.length;
}

function isLong(bytes: Buffer, opening: number): boolean {
  return closingQuote(bytes.subarray(opening, opening + LONG_TEXT_BYTES), 0) === LONG_TEXT_BYTES;
}

function endOfItem(bytes: Buffer, start: number): number {
  if (bytes[start] === QUOTE) return closingQuote(bytes, start) + 1;
  for (let [at, depth] = [start, 0]; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) at = closingQuote(bytes, at);
    else if (bytes[at] === OPEN_OBJECT) depth++;
    else if (bytes[at] === CLOSE_OBJECT && --depth === 0) return at + 1;
  }
  return bytes.length;
}

function itemAt(bytes: Buffer, start: number, before: Item | undefined): Item {
  const expected = before?.next === undefined ? undefined : items.get(before.next);
  if (expected?.bytes.equals(bytes.subarray(start, start + expected.bytes.length))) return expected;
  const own = bytes.subarray(start, endOfItem(bytes, start));
  const key = hash("sha256", own, "base64");
  const item = items.get(key) ?? { key, bytes: Buffer.from(own), value: parseJson(own.toString()) };
  if (item.value === undefined) return item;
  items.set(key, item);
  if (before) before.next = key;
  return item;
}

/** Undefined unless the bytes are a JSON object in UTF-8. The objects in it are shared, and must not be changed. */
export function parseRepeated(source: Uint8Array): JsonObject | undefined {
  idle = idle?.refresh() ?? setTimeout(() => items.clear(), IDLE_MS).unref();
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
  const found: Item[] = [];
  /** The rest of the text, with each item's number in its place. */
  let frame = "";
  let [from, depth] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    const isLongText = byte === QUOTE && depth === 1 && isLong(bytes, at);
    if (byte === QUOTE && !isLongText) at = closingQuote(bytes, at);
    else if (isLongText || (byte === OPEN_OBJECT && (depth === 1 || depth === 2))) {
      const item = itemAt(bytes, at, found.at(-1));
      if (item.value === undefined) return undefined;
      frame += `${bytes.toString("utf8", from, at)}{"item":${found.push(item) - 1}}`;
      from = at + item.bytes.length;
      at = from - 1;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth--;
  }
  const value = parseJson(frame + bytes.toString("utf8", from));
  if (!isObject(value)) return undefined;
  const filled = (own: unknown): unknown => (isObject(own) ? found[Number(own.item)]?.value : own);
  for (const [name, own] of Object.entries(value)) value[name] = Array.isArray(own) ? own.map(filled) : filled(own);
  return value;
}
