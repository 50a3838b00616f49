import { expect, test } from "vitest";
import { compressedBatches } from "../../collector/transcripts/batches";
import { frame } from "../support/zstd";

function batchesOf(bytes, start = 0) {
  const read = (offset, length) => {
    expect(offset).toBeGreaterThanOrEqual(start);
    return bytes.subarray(offset, offset + length);
  };
  const batches = [...compressedBatches(read, start, bytes.length)];
  return {
    text: batches.map(({ body }) => body ?? "").join(""),
    resumeAt: batches.findLast(({ resumeAt }) => resumeAt !== undefined)?.resumeAt ?? start,
    last: batches.at(-1),
  };
}

const ROWS = `${'{"text":"两个两个两个两个两个两个"}\n'.repeat(20)}`;
/** Those rows, from the zstd command. */
const PACKED = Buffer.from("KLUv/QRY5QAAkHsidGV4dCI6IuS4pOS4qiJ9CgIAjaeqhoilDu7kSCQ=", "base64");
const SKIPPED = Buffer.from([0x5a, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);

test("wherever a file is torn, its rest is read later from the last whole frame", () => {
  const whole = Buffer.concat([frame('{"a":1}\n'), PACKED, SKIPPED, frame('{"b"', ":2}\n"), PACKED]);
  for (let cut = 1; cut < whole.length; cut++) {
    const first = batchesOf(whole.subarray(0, cut));
    expect(first.last.type).toBe(first.resumeAt === cut ? "lines" : "unfinished");
    expect(first.text + batchesOf(whole, first.resumeAt).text).toBe(`{"a":1}\n${ROWS}{"b":2}\n${ROWS}`);
  }
});

test("a line may run across frames, and the last needs no line end", () => {
  const start = frame('{"a":1}\n{"b"');
  expect(batchesOf(start)).toMatchObject({ text: '{"a":1}\n', resumeAt: 0, last: { type: "unfinished" } });
  const whole = Buffer.concat([start, frame(":2}")]);
  expect(batchesOf(whole)).toMatchObject({ text: '{"a":1}\n{"b":2}', resumeAt: whole.length });
});

test.for([
  ["other data", Buffer.from("this is plain text"), "not zstd data"],
  ["a damaged block", Buffer.from(frame("x".repeat(20)).fill(0xa5, 6, 7)), ""],
  ["a huge window", frame("{}\n").fill(0xa0, 5, 6), "window"],
  ["a bomb", frame(...Array(1000).fill({ byte: "x", times: 128 * 1024 })), "far more than a log"],
])("the frames before %s are kept", ([, bad, cause]) => {
  expect(batchesOf(Buffer.concat([PACKED, bad]))).toMatchObject({
    text: ROWS,
    last: { type: "unreadable", cause: expect.stringContaining(cause) },
  });
});
