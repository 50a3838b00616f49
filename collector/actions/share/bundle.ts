// A session's evidence as one file, for another Reins. Whoever reads one treats it as anybody's.

import { isUtf8 } from "node:buffer";
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import type { Evidence } from "../../../core/model/evidence";
import { MAX_BODY_BYTES } from "../../../core/protocols/wire/encoding";
import { HARNESS_FILES, META } from "../../../core/sharing/files/evidence-shapes";
import { type Entry, sizesOf, textAt } from "../../../core/sharing/files/text-pool";
import { TextPoolWriter } from "../../../core/sharing/files/text-pool-writer";
import { type Masked, withoutClues } from "../../../core/sharing/files/vocabulary";
import { sum } from "../../../core/util/collections";
import { object, parseJson } from "../../../core/util/json";
import { MASKED_KINDS } from "../../../core/util/secrets/vocabulary";

const FORMAT = "reins-bundle";
/** Raise it when an older Reins would misread a bundle, as with a new kind of evidence. */
const VERSION = 1;

const MIB = 1024 * 1024;
export const MAX_BUNDLE_BYTES = 256 * MIB;
/** With each repetition of the conversation written out. */
const MAX_EVIDENCE_BYTES = 8192 * MIB;
const MAX_PIECES = 200_000;
export const TOO_LARGE = `it is larger than a bundle may be: ${MAX_BUNDLE_BYTES / MIB} MiB unzipped, with ${MAX_PIECES.toLocaleString("en-US")} records of ${MAX_BODY_BYTES / MIB} MiB each and ${MAX_EVIDENCE_BYTES / MIB / 1024} GiB together`;

const BODY = z.object({ entry: z.int().nonnegative(), encoding: z.enum(["utf8", "base64"]) });
type Body = z.infer<typeof BODY>;
const BUNDLE = z.object({
  masked: z.array(z.object({ kind: z.enum(MASKED_KINDS), count: z.int() })).nullable(),
  pieces: z.array(z.object({ meta: META, run: z.string().optional(), body: BODY, reply: BODY.optional() })),
  /** The text pool, under the name that the format gives it. */
  shelf: z.array(z.union([z.string(), z.array(z.int())])),
});

export interface Bundle {
  pieces(): Iterable<Evidence>;
  masked(): Masked[] | null;
}

function checkSize(pieces: { body: Body; reply?: Body }[], pool: Entry[]): void {
  const known = sizesOf(pool);
  const sizes = pieces
    .flatMap(({ body, reply }) => (reply ? [body, reply] : [body]))
    .map(({ entry, encoding }) => (known[entry] ?? Infinity) * (encoding === "base64" ? 0.75 : 1));
  if (sizes.includes(Infinity)) throw new Error("it is damaged: a record's text is missing");
  if (
    sizes.some((size) => size > MAX_BODY_BYTES) ||
    sum(sizes, Number) > MAX_EVIDENCE_BYTES ||
    pieces.length > MAX_PIECES
  )
    throw new Error(TOO_LARGE);
}

export function writeBundle({ pieces, masked }: Bundle): Uint8Array {
  const pool = new TextPoolWriter();
  const put = (bytes: Uint8Array): Body => {
    if (isUtf8(bytes)) return { entry: pool.put(bytes), encoding: "utf8" };
    return { entry: pool.put(Buffer.from(Buffer.from(bytes).toString("base64"))), encoding: "base64" };
  };
  const listed = Array.from(pieces(), ({ meta, run, body, reply }) => ({
    meta,
    run,
    body: put(body),
    reply: reply && put(reply),
  }));
  checkSize(listed, pool.entries);
  const json = JSON.stringify({
    format: FORMAT,
    version: VERSION,
    masked: withoutClues(masked()),
    pieces: listed,
    shelf: pool.entries,
  });
  if (Buffer.byteLength(json) > MAX_BUNDLE_BYTES) throw new Error(TOO_LARGE);
  return gzipSync(json);
}

function unzipped(bytes: Uint8Array): string {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BUNDLE_BYTES }).toString();
  } catch (error) {
    throw new Error(error instanceof RangeError ? TOO_LARGE : "it is not a Reins bundle, or it was cut short");
  }
}

/** Throws a phrase that says why it cannot be read. The pieces are marked as imported. */
export function readBundle(bytes: Uint8Array): Bundle {
  const given = object(parseJson(unzipped(bytes)));
  if (given.format !== FORMAT || typeof given.version !== "number") throw new Error("it is not a Reins bundle");
  if (given.version > VERSION)
    throw new Error(`it was written by a newer Reins (bundle version ${given.version}). Upgrade Reins to import it`);
  if (Array.isArray(given.pieces) && given.pieces.length > MAX_PIECES) throw new Error(TOO_LARGE);
  const { data, error } = BUNDLE.safeParse(given);
  if (!data) throw new Error(`it is damaged at ${error.issues[0]?.path.join(".")}`);
  const { masked, pieces, shelf: pool } = data;
  checkSize(pieces, pool);
  const bytesOf = ({ entry, encoding }: Body): Uint8Array => Buffer.from(textAt(pool, entry), encoding);
  for (const { meta, body } of pieces)
    if (meta.kind === "snapshot" && !HARNESS_FILES.safeParse(parseJson(textAt(pool, body.entry))).success)
      throw new Error("it is damaged in its harness files");
  return {
    masked: () => masked,
    *pieces() {
      for (const { meta, run, body, reply } of pieces)
        yield { meta: { ...meta, imported: true }, run, body: bytesOf(body), reply: reply && bytesOf(reply) };
    },
  };
}
