import { expect, test } from "vitest";
import { textAt } from "../../../core/sharing/files/text-pool";
import { TextPoolWriter } from "../../../core/sharing/files/text-pool-writer";
import { noise } from "../../support/secrets";

/** Each request repeats all the messages before it, behind a head that shifts them. */
function pooledSize(rounds) {
  const pool = new TextPoolWriter();
  let history = "";
  for (let round = 0; round < rounds; round++) {
    history += `${noise(`message ${round}`, 1000)}😀`;
    const request = `${"#".repeat(round)}${history}]}`;
    expect(textAt(pool.entries, pool.put(Buffer.from(request))) === request).toBe(true);
  }
  return JSON.stringify(pool.entries).length;
}

test("requests that repeat the conversation come back whole, and take space in proportion to their number", () => {
  expect(pooledSize(200) / pooledSize(50)).toBeLessThan(5);
});

test.for([
  ["with a character that is cut in two", `x${"😀".repeat(20_000)}`],
  ["with a byte order mark", "\ufeffHello"],
  ["that is empty", ""],
])("a text %s survives a file", ([, text]) => {
  const pool = new TextPoolWriter();
  const numbers = ["first", text].map((one) => pool.put(Buffer.from(one)));
  const entries = JSON.parse(Buffer.from(JSON.stringify(pool.entries)).toString());
  expect(numbers.map((number) => textAt(entries, number))).toEqual(["first", text]);
});
