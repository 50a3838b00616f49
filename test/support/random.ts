import { createHash } from "node:crypto";

/** The same order for the same seed. */
export function shuffled(items, seed) {
  const rank = (index) => createHash("sha256").update(`${seed}:${index}`).digest().readUInt32BE();
  return items
    .map((item, index) => ({ item, rank: rank(index) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

export function seededBytes(seed, outputLength) {
  return createHash("shake256", { outputLength }).update(String(seed)).digest();
}
