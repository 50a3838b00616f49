// An export may take long, so for the dashboard a process of its own does it, and the pages go on being served.

import { createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ShareRequest } from "../../../core/sharing/files/vocabulary";
import { runReins } from "../../system/run-reins";

/** The file's bytes, or where no format is asked for, the report of what would be masked. */
export async function download(
  { session, format, isMasked, hide = [] }: ShareRequest,
  signal: AbortSignal,
): Promise<ReadableStream<Uint8Array> | string> {
  const folder = await mkdtemp(join(tmpdir(), "reins-export-"));
  const remove = (): Promise<void> =>
    rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  const file = join(folder, "export");
  const flags = [
    ...(format ? ["--format", format, "--out", file] : ["--dry-run"]),
    ...(isMasked ? hide.map((text) => `--hide=${text}`) : ["--no-mask"]),
  ];
  // Its own scratch files go with the folder, also if it is stopped.
  const env = { ...process.env, TMPDIR: folder, TEMP: folder };
  const exporting = runReins(["export", "--json", ...flags, "--", session], { env, signal });
  if (!format) return exporting.finally(remove);
  await exporting.catch((error) => remove().then(() => Promise.reject(error)));
  const chunks = createReadStream(file, { signal }).once("close", remove)[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await chunks.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
  });
}
