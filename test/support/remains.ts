// Looks for a text in a data folder in every form: plain, packed, in pages that are no longer used, and as index terms.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { evidence } from "../../db/schema";
import { openStore } from "../../db/store/open";
import { unpack } from "../../db/store/packing";

/** No other text has its last letter, so a term of the index gives it away. Packed bytes spell one by chance, not two. */
export const SECRET = "hunter2-qzqz鑫鑫鑫鑫";

function packedWith(home, texts) {
  const store = openStore(home);
  const packed = store.$client
    .prepare("select deflated from chunks union all select deflated from facts")
    .pluck()
    .all();
  const metas = store
    .select({ meta: evidence.meta, stored: sql`cast(${evidence.meta} as blob)` })
    .from(evidence)
    .all();
  store.$client.close();
  const holds = (plain) => texts.some((text) => plain.includes(text));
  const headers = metas.filter(({ meta }) => meta.kind === "exchange" && holds(JSON.stringify(meta)));
  return [...packed.filter((bytes) => holds(unpack(bytes))), ...headers.map(({ stored }) => stored)];
}

/** A running server may remove a file at any moment. */
function bytesOf(path) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (["ENOENT", "EISDIR"].includes(error.code)) return Buffer.alloc(0);
    throw error;
  }
}

/** Call it while the texts are stored. What it returns says where they are then. */
export function watchFor(home, ...others) {
  const texts = ["hunter2", "鑫鑫", ...others];
  // Short rows begin alike, and SQLite keeps this much of a row in one page.
  const pieces = packedWith(home, texts).map((bytes) => bytes.subarray(8, 400));
  return () => [
    ...(packedWith(home, texts).length > 0 ? ["packed rows"] : []),
    ...readdirSync(home, { recursive: true }).flatMap((name) => {
      // Reading the index of the log would drop this process's locks on it. It holds only page numbers.
      if (name === "config.json" || name.endsWith("-shm")) return [];
      const bytes = bytesOf(join(home, name));
      return [...texts, ...pieces].flatMap((text) =>
        bytes.includes(text) ? `${name}: ${typeof text === "string" ? text : "packed"}` : [],
      );
    }),
  ];
}
