import { expect, test } from "vitest";
import { priceOf } from "../../../core/model/pricing";
import { exchanged, exported, logged, sessionOf } from "../../support/evidence";
import { modelMessage, say } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const model = "claude-sonnet-4-5";
/** List prices of 1,000 tokens written to the cache: 1.25 and 2 times the $3 for a million of input. */
const [FIVE_MINUTES, ONE_HOUR] = [0.00375, 0.006];

test.for([
  [undefined, 100 * FIVE_MINUTES],
  [40_000, 60 * FIVE_MINUTES + 40 * ONE_HOUR],
  [100_000, 100 * ONE_HOUR],
  [150_000, 100 * ONE_HOUR],
])("100,000 tokens written to the cache, %s of them said to be for an hour, cost $%d", ([longCacheWrite, cost]) => {
  const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 100_000 };
  expect(priceOf({ model, usage, longCacheWrite, at: START })).toBeCloseTo(cost, 6);
});

const message = {
  ...modelMessage(1, [say("Hello")], model),
  usage: {
    input_tokens: 0,
    output_tokens: 0,
    cache_creation_input_tokens: 100_000,
    cache_creation: { ephemeral_5m_input_tokens: 60_000, ephemeral_1h_input_tokens: 40_000 },
  },
};
const event = {
  request_id: "req_1",
  model,
  input_tokens: 0,
  output_tokens: 0,
  cache_creation_tokens: 100_000,
  cache_creation_1h_tokens: 40_000,
};

test.for([
  ["the proxy", exchanged(1, "req_1", [{ role: "user", content: "Hi" }], message)],
  ["a transcript", logged(new Transcript().prompt("Hi").add({ type: "assistant", requestId: "req_1", message }))],
  ["telemetry", exported([1, "api_request", event])],
])("a session from %s pays the one-hour price for that part of the cache", ([, evidence]) => {
  const cost = expect.closeTo(60 * FIVE_MINUTES + 40 * ONE_HOUR, 6);
  expect(sessionOf(evidence)).toMatchObject({ cost, rounds: [{ cost, longCacheWrite: 40_000 }] });
});
