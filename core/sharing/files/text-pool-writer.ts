import { type ChunkSize, chunkEnd, closesGroup } from "../../util/chunking";
import type { Entry } from "./text-pool";

/** Smaller than in the database, as a file is compressed whole and a chunk costs only its number. */
const CHUNK_SIZE: ChunkSize = { min: 192, max: 16_384, bits: 10 };
const [MIN_GROUP, MAX_GROUP, GROUP_BITS] = [2, 128, 4];

const isWithinCharacter = (byte = 0): boolean => (byte & 0xc0) === 0x80;

export class TextPoolWriter {
  readonly entries: Entry[] = [];
  private readonly chunks = new Map<string, number>();
  private readonly groups = new Map<string, number>();

  /** By chunk: the one that last followed it, of those that were seen twice. Comparing is far quicker than cutting. */
  private readonly followers = new Map<number, { number: number; bytes: Buffer }>();

  /** Returns the number by which `textAt` gives the text back. */
  put(utf8: Uint8Array): number {
    const bytes = Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);
    let numbers: number[] = [];
    for (let start = 0; start < bytes.length; ) {
      const before = numbers.at(-1) ?? -1;
      const expected = this.followers.get(before);
      if (expected?.bytes.equals(bytes.subarray(start, start + expected.bytes.length))) {
        numbers.push(expected.number);
        start += expected.bytes.length;
        continue;
      }
      let end = chunkEnd(bytes, start, CHUNK_SIZE);
      while (isWithinCharacter(bytes[end])) end++;
      const count = this.entries.length;
      const number = this.add(bytes.toString("utf8", start, end));
      if (number < count && end < bytes.length && before >= 0)
        this.followers.set(before, { number, bytes: Buffer.from(bytes.subarray(start, end)) });
      numbers.push(number);
      start = end;
    }
    while (numbers.length > 1) numbers = this.grouped(numbers);
    return numbers[0] ?? this.add("");
  }

  private add(entry: Entry): number {
    const [known, key] = typeof entry === "string" ? [this.chunks, entry] : [this.groups, entry.join()];
    const number = known.get(key) ?? this.entries.push(entry) - 1;
    known.set(key, number);
    return number;
  }

  private grouped(numbers: number[]): number[] {
    const upper: number[] = [];
    const group: number[] = [];
    for (const [index, number] of numbers.entries()) {
      const size = group.push(number);
      const isCut = size >= MAX_GROUP || (size >= MIN_GROUP && closesGroup(number, GROUP_BITS));
      if (isCut || index === numbers.length - 1) upper.push(this.add(group.splice(0)));
    }
    return upper;
  }
}
