// The texts of files' versions.

import { decodeText } from "../../core/util/text";
import { gitLines, readGit } from "./run";

/** By their ids, in two processes. One that is missing, or larger than `maxBytes`, is left out. */
export function readBlobs(repository: string, ids: Iterable<string>, maxBytes: number): Map<string, string> {
  const asked = [...ids].map((id) => `${id}\n`).join("");
  const small = (asked ? gitLines(repository, ["cat-file", "--batch-check"], asked) : []).flatMap((line) => {
    const [id, type, size] = line.split(" ");
    return type === "blob" && Number(size) <= maxBytes ? `${id}\n` : [];
  });
  const output = (small.length > 0 && readGit(repository, ["cat-file", "--batch"], small.join(""))) || Buffer.alloc(0);
  const texts = new Map<string, string>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    const end = start + Number(size);
    if (!(start > 0 && end < output.length)) break;
    texts.set(id, decodeText(output.subarray(start, end)));
    at = end + 1;
  }
  return texts;
}
