import { expect, test } from "vitest";
import { RequestEditor } from "../../../core/sharing/masking/requests";
import { isObject, parseJson } from "../../../core/util/json";
import { parseRepeated } from "../../../core/util/repeated-json";
import { editJson } from "../../../core/util/secrets/json";
import { Masker } from "../../../core/util/secrets/masker";
import { seededBytes } from "../../support/random";
import { SECRETS, variedRequests } from "../../support/varied-session";

const SAMPLE = String.raw` { "a" : [ {"item":1,"b":[{"c":"}\\"}]} , 2, [{"d":"\"{"}], {"e":"中"},{} ], "f":{"g":{"item":0}}, "2":[], "h":[{}], "i":"${'\\"'.repeat(600)}" } `;

test("whatever is cut from a text or put into it, it is read as JSON.parse reads it", () => {
  const marks = '{}[]",:\\ 1';
  for (let seed = 0; seed < 2000; seed++) {
    const [place, mark, cut] = seededBytes(seed, 3);
    const at = place % 2 ? place >> 1 : SAMPLE.length - (place % 16);
    const source = SAMPLE.slice(0, at) + (marks[mark % 12] ?? "") + SAMPLE.slice(at + (cut % 3));
    const value = parseJson(source);
    expect(parseRepeated(Buffer.from(source)), source).toEqual(isObject(value) ? value : undefined);
  }
});

test("a repeated message is the very same object", () => {
  const [first, second] = [
    ["a", "b"],
    ["c", "a", "b"],
  ].map((texts) => parseRepeated(Buffer.from(JSON.stringify({ messages: texts.map((text) => ({ text })) }))));
  expect(second.messages[1]).toBe(first.messages[0]);
  expect(second.messages[2]).toBe(first.messages[1]);
});

test("requests are masked message by message as they are when each is masked whole", () => {
  const bodies = [...variedRequests(1).map(({ body }) => body), Buffer.from(SAMPLE)];
  const [inParts, whole] = [new Masker(), new Masker()];
  for (const pass of ["survey", "mask"]) {
    const editor = new RequestEditor(inParts[pass]);
    for (const body of bodies) {
      const edited = String(editor.edit(body));
      expect(edited).toBe(JSON.stringify(editJson(JSON.parse(String(body)), whole[pass])));
      if (pass === "mask") for (const secret of SECRETS) expect(edited).not.toContain(secret);
    }
  }
});
