import { expect, test } from "vitest";
import { cutIntoChunks, jsonChunkEnd } from "../../../core/util/chunking";
import { seededBytes } from "../../support/random";

const SIZE = { min: 512, max: 32 * 1024, bits: 11 };
const chunksOf = (...parts) => Array.from(cutIntoChunks(Buffer.concat(parts), SIZE), (chunk) => chunk.toString("hex"));

test.for([1, 2, 3, 4, 5])("bytes that are put into a body change only the chunks around them (seed %i)", (seed) => {
  const [head, tail] = [seededBytes(`head ${seed}`, 100_000), seededBytes(`tail ${seed}`, 100_000)];
  const before = chunksOf(head, tail);
  const after = chunksOf(head, seededBytes(seed, 7 * seed), tail);
  expect(before.join("")).toBe(Buffer.concat([head, tail]).toString("hex"));
  // 512 bytes, and then 2,048 on average.
  expect(before.length).toBeGreaterThan(55);
  expect(before.length).toBeLessThan(105);
  expect(after.filter((chunk) => !before.includes(chunk)).length).toBeLessThanOrEqual(3);
});

test("bytes that offer no place to cut are cut at the largest size", () => {
  expect(chunksOf(Buffer.alloc(70_000)).map(({ length }) => length / 2)).toEqual([32_768, 32_768, 4464]);
});

test("a long text in JSON has the same chunks whatever stands around it", () => {
  const text = JSON.stringify(`say "hi"\n${seededBytes(1, 2000).toString("base64")}`);
  const cut = (json) => {
    const [bytes, chunks] = [Buffer.from(json), []];
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = jsonChunkEnd(bytes, start);
      chunks.push(bytes.toString("utf8", start, end));
    }
    return chunks;
  };
  expect(cut(`{"content":${text},"cache_control":{}}`)).toEqual([
    '{"content":"',
    text.slice(1, -1),
    '","cache_control":{}}',
  ]);
  expect(cut(`[{"id":1},{"content":${text}}]`)).toEqual(['[{"id":1},{"content":"', text.slice(1, -1), '"}]']);
});
