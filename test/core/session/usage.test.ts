import { expect, test } from "vitest";
import { priceOf, priceOfTotal } from "../../../core/model/pricing";
import { describeUsage } from "../../../core/model/usage";
import { START } from "../../support/transcript";

const usageOf = (input, output) => ({ input, output, cacheRead: 0, cacheWrite: 0 });

test("a total is priced by its mean request, below the price of long ones", () => {
  const total = { model: "claude-sonnet-4-5", usage: usageOf(1_000_000, 0), at: START };
  expect(priceOf(total)).toBeCloseTo(6);
  expect(priceOfTotal(total, 7)).toBeCloseTo(3);
  expect(priceOfTotal({ ...total, model: "unheard-of" }, 7)).toBeNull();
});

test("input that was not counted is not shown as none", () => {
  expect([usageOf(0, 12), usageOf(1500, 12)].map((usage) => describeUsage(usage))).toEqual([
    "12 out",
    "1.5k in, 12 out",
  ]);
});
