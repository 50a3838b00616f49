import { expect, test } from "vitest";
import { shapesRequests } from "../../core/session/context/session-contexts";
import { factLoader, factsOfEvidence, readFacts, sessionFacts } from "../../db/evidence/facts";
import { connect } from "../../db/store/connection";
import { exported, hooked, logged, SESSION, storeOf } from "../support/evidence";
import { say } from "../support/model";
import { Transcript } from "../support/transcript";

const rows = (id) =>
  String(
    new Transcript(id)
      .prompt("Räum auf, 请")
      .response(1, [say("Looking"), { type: "tool_use", id: "c1", name: "Bash", input: { command: "ls" } }])
      .result("c1", "a.ts")
      .response(2, [say("Done")]),
  );

test.each([
  ["a clean log", rows(SESSION), {}],
  ["a log with a BOM, CRLF and blank lines", `\ufeff${rows(SESSION).replaceAll("\n", "\r\n\r\n")}`, {}],
  ["two sessions among broken lines", `{"type":\n${rows(SESSION)}[1]\n${rows("other").trimEnd()}`, {}],
  ["a bundle's log", rows(SESSION), { imported: true }],
  ["a log with the folder that it was started in", rows(SESSION), { startedIn: "/work/shop" }],
])("another process loads each fact of %s as it was first read", (_name, text, meta) => {
  const piece = logged(text, "/logs/a.jsonl");
  const first = storeOf([{ ...piece, meta: { ...piece.meta, ...meta } }]);
  const store = connect(first.home);
  const { found } = readFacts(first, 1);
  expect(found.filter(({ type }) => type === "prompt")[0]).toMatchObject({ content: "Räum auf, 请" });
  for (const fact of found.toReversed()) expect(factLoader(store)(fact.ref)).toEqual(fact);
  expect(factLoader(store)([1, found.length])).toBeUndefined();
  store.$client.close();
});

test("stored facts come back as they were read, but for their texts", () => {
  const store = storeOf([
    logged(`${rows(SESSION)}${rows("other")}${rows(SESSION)}`, "/logs/a.jsonl"),
    hooked(1, "UserPromptSubmit", { prompt: "Go" }),
    exported([1, "user_prompt", { prompt: "Go" }], [2, "api_request", { request_id: "req_1", input_tokens: 5 }]),
  ]);
  const bare = ({ content, images, fingerprint, ...rest }) => rest;
  const read = [1, 2, 3].flatMap((id) => factsOfEvidence(store, id)).filter(({ session }) => session === SESSION);
  expect(new Set(read.map(({ channel }) => channel))).toEqual(new Set(["transcript", "hooks", "otel"]));
  expect(sessionFacts(store, SESSION).map(bare)).toEqual(read.map(bare));
});

test("a search gets the same facts, without those about calls", () => {
  const store = storeOf([logged(rows(SESSION), "/logs/a.jsonl")]);
  const all = sessionFacts(store, SESSION);
  expect(all.map(({ type }) => type)).toEqual(expect.arrayContaining(["output", "call", "result"]));
  expect(sessionFacts(store, SESSION, 0, true)).toEqual(all.filter(shapesRequests));
});
