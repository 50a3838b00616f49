import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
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

test("every model that the library finds by its name costs what the library says, in each tier and period", async () => {
  const models = new Set((await waitForUpdate()).flatMap(({ models }) => models.map(({ id }) => id)));
  const day = Date.UTC(2026, 2, 15);
  const times = [day + 29 * 60_000, day + 31 * 60_000, day + 7 * 3_600_000, Date.UTC(2025, 0, 1)];
  let compared = 0;
  for (const id of [...models].filter((own) => !/@|(^|\.)anthropic\./.test(own)))
    for (const [index, at] of times.entries()) {
      const input = [100, 130_000, 250_000, 600_000][(index + compared) % 4];
      const usage = { input, output: 700, cacheRead: 3000, cacheWrite: 500 };
      const tokens = {
        input_tokens: input + 3500,
        output_tokens: 700,
        cache_read_tokens: 3000,
        cache_write_tokens: 500,
        cache_write_1h_tokens: 200,
      };
      const listed = calcPrice(tokens, id, { timestamp: new Date(at) })?.total_price;
      const own = priceOf({ model: id, usage, longCacheWrite: 200, at });
      if (listed === undefined) expect(own, id).toBeNull();
      else expect(own, id).toBeCloseTo(listed, 9);
      if (listed) compared++;
    }
  expect(compared).toBeGreaterThan(1000);
});
