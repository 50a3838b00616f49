// Values to plant in a session. They are put together here, so that the repository holds nothing that looks like a key.

import { createHash } from "node:crypto";
import { gunzipSync } from "node:zlib";

/** Letters and digits that look random, and are the same on each run. */
export function noise(seed, length) {
  const bytes = createHash("shake256", { outputLength: length * 2 }).update(seed);
  return `a1B${bytes.digest("base64").replace(/\W/g, "")}`.slice(0, length);
}

export const hex = (seed, length) => createHash("sha256").update(seed).digest("hex").slice(0, length);
export const uuid = (seed) => hex(seed, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
export const token = (prefix, length, seed = "") => prefix.join("") + noise(prefix + seed, length);
export const githubToken = (seed) => token(["gh", "p_"], 36, seed);

export function privateKey(lines) {
  const rule = (word) => `-----${word} RSA PRIVATE ${"KEY"}-----`;
  return [rule("BEGIN"), ...lines, rule("END")].join("\n");
}

/** All that a file holds, with what is zipped, in base64 or cut into chunks written out. */
export function unpacked(bytes, name) {
  const embedded = name.endsWith(".html") && String(bytes).match(/application\/gzip[^>]*>([^<]*)/)[1];
  if (!embedded && !name.endsWith(".reins")) return String(bytes);
  const { shelf, pool = shelf, ...rest } = JSON.parse(gunzipSync(embedded ? Buffer.from(embedded, "base64") : bytes));
  const texts = [];
  for (const entry of pool) texts.push(typeof entry === "string" ? entry : entry.map((part) => texts[part]).join(""));
  const binary = (rest.pieces ?? [])
    .flatMap(({ body, reply }) => [body, reply])
    .filter((one) => one?.encoding === "base64");
  return [
    embedded && bytes,
    JSON.stringify(rest),
    ...texts,
    ...binary.map(({ entry }) => Buffer.from(texts[entry], "base64")),
  ].join("\n");
}
