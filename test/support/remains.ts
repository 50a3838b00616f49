// Looks for a text in a data folder in every form: plain, packed, in pages that are no longer used, and as index terms.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
  store.$client.close();
  return packed.filter((bytes) => texts.some((text) => unpack(bytes).includes(text)));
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
  const pieces = packedWith(home, texts).map((bytes) => bytes.subarray(8, 40));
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
