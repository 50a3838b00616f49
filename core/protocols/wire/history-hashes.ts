// Each request repeats the messages of the one before. Comparing them is far quicker than hashing them again.

import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { sum } from "../../util/collections";
import { isObject, type JsonObject } from "../../util/json";
import { canonicalJson, messageHash } from "./anthropic-messages";

interface Hashed {
  message: JsonObject;
  hash: string;
  chars: number;
}

/** By the hash of their opening message. */
const conversations = new LRUCache<string, Hashed[]>({
  max: 64,
  maxSize: 24 * 1024 * 1024,
  sizeCalculation: (all) => sum(all, ({ chars }) => chars),
  ttl: 10 * 60_000,
  ttlAutopurge: true,
});

function isSameJson(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => isSameJson(item, other[index]));
  if (!isObject(one) || !isObject(other)) return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isSameJson(one[key], other[key]))
  );
}

/** The `messageHash` of each. `preamble` stands for the system prompt and the tools, and comes first. */
export function historyHashes(preamble: JsonObject, messages: JsonObject[]): string[] {
  const opening = messageHash(messages.find(({ role }) => role !== "system") ?? {});
  const earlier = conversations.get(opening);
  const all = [preamble, ...messages].map((message, index): Hashed => {
    const known = earlier?.[index];
    if (known && isSameJson(known.message, message)) return known;
    const json = canonicalJson(message);
    return { message, hash: hash("sha256", json), chars: json.length };
  });
  conversations.set(opening, all);
  return all.map((one) => one.hash);
}
