import assert from "node:assert/strict";
import { test } from "node:test";
import { add, total } from "../src/cart/cart.js";
import { format } from "../src/money/money.js";

test("tax is rounded once, on the subtotal", () => {
  const cart = add([], { sku: "tea", cents: 333, quantity: 3 });
  assert.equal(format(total(cart, "DE")), "11.89");
});
