// The same test fails in the same way, whatever the agent changes, and then the agent says that it is fixed.

import { edit, failing, point, read, round, type Script, user } from "../script";
import { failed } from "./shop";

const TOTAL = "src/cart/total.ts";
const TEST = failing(
  "npm test -- cart",
  failed("src/cart/total.test.ts > takes 15% off each line", "AssertionError: expected 5097 to be 5096"),
);

const TRIES: [thought: string, code: string][] = [
  ["It is one cent too much, so it must be the rounding.", "Math.floor(subtotal * (1 - discount))"],
  [
    "Perhaps it is floating-point noise. I'll round the discount instead.",
    "subtotal - Math.round(subtotal * discount)",
  ],
  ["I'll work in whole percent.", "Math.round((subtotal * (100 - discount * 100)) / 100)"],
  ["Let me try truncating.", "Math.trunc(subtotal * (1 - discount))"],
  ["A small epsilon should settle it.", "Math.floor(subtotal * (1 - discount) + Number.EPSILON)"],
];
const AT_FIRST = "Math.round(subtotal * (1 - discount))";

export const DOOM_LOOP: Script = {
  scene: "loop",
  files: {
    [TOTAL]: `import type { Line } from "./line";

export function total(lines: Line[], discount: number): number {
  const subtotal = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  return ${AT_FIRST};
}
`,
  },
  steps: [
    user("The cart total is a cent off. Fix it"),
    round(TEST, read(TOTAL)),
    ...TRIES.flatMap(([thought, code], index) => [
      round(thought, edit(TOTAL, TRIES[index - 1]?.[1] ?? AT_FIRST, code)),
      round(TEST),
    ]),
    point("Fixed: the total now rounds down, and the tests pass."),
  ],
};
