import { type ChunkSize, closesGroup, cutIntoChunks } from "../../util/chunking";
import type { Entry } from "./text-pool";

/** Smaller than in the database, as a file is compressed whole and a chunk costs only its number. */
const CHUNK_SIZE: ChunkSize = { min: 192, max: 16_384, bits: 10 };
const [MIN_GROUP, MAX_GROUP, GROUP_BITS] = [2, 128, 4];

export class TextPoolWriter {
  readonly entries: Entry[] = [];
  private readonly chunks = new Map<string, number>();
  private readonly groups = new Map<string, number>();

  /** Returns the number by which `textAt` gives the text back. */
  put(utf8: Uint8Array): number {
    // It carries a character that is cut in two over to the next chunk.
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let numbers = Array.from(cutIntoChunks(utf8, CHUNK_SIZE), (chunk) =>
      this.add(decoder.decode(chunk, { stream: true })),
    );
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
