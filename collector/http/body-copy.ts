import type { Readable } from "node:stream";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";

const HEAD_BYTES = 4096;

/** Keeps the chunks of a body as they pass, up to the size limit. */
export class BodyCopy {
  private chunks: Uint8Array[] = [];
  private size = 0;
  /** All that is left of a body that was too large: enough to tell whose it was. */
  head = new Uint8Array();

  get isOversized(): boolean {
    return this.size > MAX_BODY_BYTES;
  }

  readonly add = (chunk: Uint8Array): void => {
    this.size += chunk.length;
    if (!this.isOversized) this.chunks.push(chunk);
    else if (this.chunks.length > 0) this.head = new Uint8Array(Buffer.concat(this.chunks.splice(0), HEAD_BYTES));
  };

  bytes(): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(this.isOversized ? 0 : this.size);
    let offset = 0;
    for (const chunk of this.chunks) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    return bytes;
  }
}

/** Resolves to undefined as soon as the body is known to be too large. The rest of it is then discarded. */
export function readBody(
  request: Readable,
  announced?: string,
  copy = new BodyCopy(),
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  return new Promise((resolve) => {
    if (Number(announced) > MAX_BODY_BYTES) return resolve(undefined);
    request.on("data", (chunk) => {
      copy.add(chunk);
      if (copy.isOversized) resolve(undefined);
    });
    request.on("end", () => resolve(copy.bytes()));
  });
}
