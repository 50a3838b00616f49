// Many texts that repeat one another, as a session's requests do, in a space that grows only with what is new. A text
// is cut into chunks by content, and so is the list of its chunks, until one entry stands for all of it.

/** A chunk of text, or the numbers of the earlier entries that it is made of. */
export type Entry = string | number[];

const MAX_DEPTH = 32;

export function textAt(entries: Entry[], number: number): string {
  const entry = entries[number] ?? "";
  return typeof entry === "string" ? entry : entry.reduce((text, part) => text + textAt(entries, part), "");
}

/**
 * For a pool that came from elsewhere: what it takes to unfold each entry, which is at least the length of its text.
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
