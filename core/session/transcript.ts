// A piece of a log, whose lines are read one at a time.

import { HARNESSES, harnessNamed } from "../harnesses";
import type { TranscriptMeta } from "../model/evidence";
import type { Reading } from "../model/facts";
import type { Harness } from "../model/interfaces/harness";
import { firstOf } from "../util/collections";
import { isObject, parseJson, withinDepth } from "../util/json";
import { errorMessage } from "../util/text";

const NEWLINE = 0x0a;

/** The harness of the first row that any recognises. */
export function harnessOfLog(lines: Iterable<string>): Harness | undefined {
  return firstOf(lines, (source) => {
    const row = parseJson(source);
    return isObject(row) ? HARNESSES.find(({ logs }) => logs?.recognises(row)) : undefined;
  });
}

/** Each line is decoded by itself: one character outside Latin-1 would otherwise double the size of them all. */
export class Transcript {
  private readonly bytes: Buffer;
  /** Where each line starts, and where another would. */
  private readonly starts = [0];
  readonly harness: Harness | undefined;

  constructor(
    private readonly meta: TranscriptMeta,
    body: Uint8Array,
    /** Only what the list needs is read. */
    private readonly isSkimmed = false,
  ) {
    this.bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
    for (let at = this.bytes.indexOf(NEWLINE); at >= 0; at = this.bytes.indexOf(NEWLINE, at + 1))
      this.starts.push(at + 1);
    this.starts.push(body.length + 1);
    this.harness = meta.harness ? harnessNamed(meta.harness) : harnessOfLog(this.lines());
  }

  get length(): number {
    return this.starts.length - 1;
  }

  private line(index: number): string {
    const source = this.bytes.toString("utf8", this.starts[index], (this.starts[index + 1] ?? 0) - 1);
    return index === 0 && source.startsWith("\ufeff") ? source.slice(1) : source;
  }

  private *lines(): Generator<string> {
    for (let index = 0; index < this.length; index++) yield this.line(index);
  }

  /** What a line says does not depend on the others. */
  read(index: number, report?: (problem: string) => void): Reading[] {
    const source = this.line(index);
    if (source.trim() === "") return [];
    const { path, firstLine } = this.meta;
    const line = firstLine + index;
    try {
      const row: unknown = JSON.parse(withinDepth(source));
      const { readRow, skimRow = readRow } = this.harness?.logs ?? {};
      const found = isObject(row) && (this.isSkimmed ? skimRow : readRow)?.(row, path, line);
      if (!found) report?.(`${path}:${line}: not a transcript row, so it was skipped`);
      return found || [];
    } catch (error) {
      const cause = source.includes("\0") ? "it has NUL bytes, as binary and UTF-16 files do" : errorMessage(error);
      report?.(`${path}:${line}: not valid JSON (${cause}), so it was skipped`);
      return [];
    }
  }
}
