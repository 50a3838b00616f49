import { expect, test } from "vitest";
import { model, requests, user } from "../../support/contexts";
import { sessionOf } from "../../support/evidence";
import { say } from "../../support/model";

const billing = (mark) => `x-anthropic-billing-header: cc_version=2.1.0; cch=${mark};`;

/** The history of the second of two requests, each with its own system prompt. */
function historyAfter(...systems) {
  const sent = requests([user("Go")], [user("Go"), model(say("ok")), user("More")]).map((item, index) => ({
    ...item,
    body: Buffer.from(JSON.stringify({ ...JSON.parse(item.body), system: systems[index].map(say) })),
  }));
  return sessionOf(...sent).rounds[1].history;
}

test("a request extends the one before although its billing header differs", () => {
  const history = historyAfter([billing("1a2b3"), "Be useful."], [billing("4c5d6"), "Be useful."]);
  expect(history).toEqual({ length: 3, extends: true });
});

test("a request does not extend the one before if the rest of its system prompt differs", () => {
  const history = historyAfter([billing("1a2b3"), "Be useful."], [billing("1a2b3"), "Be brief."]);
  expect(history).toEqual({ length: 3, extends: false });
});
