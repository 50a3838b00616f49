// An export may take long, so a command of its own does it, and the pages go on being served.

import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { FORMAT_NAMES } from "@/core/sharing/files/vocabulary";
import { object, parseJson, text } from "@/core/util/json";
import { errorMessage } from "@/core/util/text";

const REINS = fileURLToPath(new URL("reins.js", import.meta.url));

/** Answers with the file, or where no format is asked for, with the report of what would be masked. */
export async function answerShare(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const asked = object(parseJson(await textOf(request)));
  const format = FORMAT_NAMES.find((name) => name === asked.format);
  const hidden = Array.isArray(asked.hide) ? asked.hide : [];
  const folder = await mkdtemp(join(tmpdir(), "reins-export-"));
  const file = join(folder, "export");
  const flags = [
    ...(format ? ["--format", format, "--out", file] : ["--dry-run"]),
    ...(asked.isMasked === false ? ["--no-mask"] : hidden.map((one) => `--hide=${one}`)),
  ];
  const wanted = new AbortController();
  response.once("close", () => wanted.abort());
  // Its own scratch files go with the folder, also if it is stopped.
  const options = { signal: wanted.signal, env: { ...process.env, TMPDIR: folder, TEMP: folder } };
  try {
    const command = [REINS, "export", "--json", ...flags, "--", text(asked.session) ?? ""];
    const { stdout } = await promisify(execFile)(process.execPath, command, options);
    response.writeHead(200, { "content-type": format ? "application/octet-stream" : "application/json" });
    await pipeline(format ? createReadStream(file) : [stdout], response);
  } catch (error) {
    if (!response.headersSent) response.writeHead(400, { "content-type": "text/plain; charset=utf-8" });
    response.end(text(object(error).stderr)?.replace(/^reins: /gm, "") ?? errorMessage(error));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
