import { expect, test } from "vitest";
import { Shelf, textAt } from "../../../core/sharing/files/text-pool";
import { noise } from "../../support/secrets";

/** Each request has a head of its own, and repeats all the messages before it. */
function shelved(rounds) {
  const shelf = new Shelf();
  let history = "";
  for (let round = 0; round < rounds; round++) {
    history += `${noise(`message ${round}`, 1000)}😀`;
    const request = `${round}${history}]}`;
    expect(textAt(shelf.entries, shelf.put(request)) === request).toBe(true);
  }
  return JSON.stringify(shelf.entries).length;
}

test("requests that repeat the conversation come back whole, and take space in proportion to their number", () => {
  expect(shelved(200) / shelved(50)).toBeLessThan(5);
});

test("a character that is cut in two survives a file", () => {
  const [shelf, text] = [new Shelf(), `x${"😀".repeat(20_000)}`];
  const number = shelf.put(text);
  expect(textAt(JSON.parse(Buffer.from(JSON.stringify(shelf.entries)).toString()), number)).toBe(text);
});
