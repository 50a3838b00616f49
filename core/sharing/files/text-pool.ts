// Many texts that repeat one another, as a session's requests do, in a space that grows only with what is new. A text
// is cut where its content says so, and so is the list of its slices, until one entry stands for all of it.

/** A slice of text, or the numbers of the earlier entries that it is made of. */
export type Entry = string | number[];

const [MIN_SLICE, MAX_SLICE, SLICE_BITS] = [192, 16_384, 10];
const [MIN_GROUP, MAX_GROUP, GROUP_BITS] = [2, 128, 4];
const MAX_DEPTH = 32;

const scramble = (value: number): number => Math.imul(value + 1, 0x9e3779b1);

function sliceEnd(text: string, start: number): number {
  const limit = Math.min(text.length, start + MAX_SLICE);
  let hash = 0;
  for (let at = start + MIN_SLICE; at < limit; at++) {
    hash = ((hash << 1) + scramble(text.charCodeAt(at))) | 0;
    if (hash >>> (32 - SLICE_BITS) === 1) return at + 1;
  }
  return limit;
}

export class Shelf {
  readonly entries: Entry[] = [];
  private readonly slices = new Map<string, number>();
  private readonly groups = new Map<string, number>();

  /** Returns the number by which `textAt` gives it back. */
  put(text: string): number {
    let numbers: number[] = [];
    let start = 0;
    do {
      const end = sliceEnd(text, start);
      numbers.push(this.putSlice(text.slice(start, end)));
      start = end;
    } while (start < text.length);
    while (numbers.length > 1) numbers = this.grouped(numbers);
    return numbers[0] ?? 0;
  }

  private putSlice(slice: string): number {
    const known = this.slices.get(slice);
    if (known !== undefined) return known;
    // A slice would keep the whole text that it was cut from in memory.
    const copy = structuredClone(slice);
    this.slices.set(copy, this.entries.length);
    return this.entries.push(copy) - 1;
  }

  private grouped(numbers: number[]): number[] {
    const upper: number[] = [];
    let group: number[] = [];
    for (const [index, number] of numbers.entries()) {
      const size = group.push(number);
      const isCut = size >= MAX_GROUP || (size >= MIN_GROUP && scramble(number) >>> (32 - GROUP_BITS) === 0);
      if (!isCut && index < numbers.length - 1) continue;
      const key = group.join();
      const own = this.groups.get(key) ?? this.entries.push(group) - 1;
      this.groups.set(key, own);
      upper.push(own);
      group = [];
    }
    return upper;
  }
}

export function textAt(entries: Entry[], number: number): string {
  const entry = entries[number] ?? "";
  return typeof entry === "string" ? entry : entry.reduce((text, part) => text + textAt(entries, part), "");
}

/**
 * For a shelf that came from elsewhere: what it takes to unfold each entry, which is at least the length of its text.
 * It is infinite where an entry is not made of earlier ones.
 */
export function sizesOf(entries: Entry[]): number[] {
  const [sizes, depths]: [number[], number[]] = [[], []];
  for (const entry of entries) {
    let [size, depth] = [typeof entry === "string" ? entry.length : 0, 0];
    for (const part of typeof entry === "string" ? [] : entry) {
      size += Math.max(sizes[part] ?? Infinity, 1);
      depth = Math.max(depth, (depths[part] ?? 0) + 1);
    }
    sizes.push(depth > MAX_DEPTH ? Infinity : size);
    depths.push(depth);
  }
  return sizes;
}
