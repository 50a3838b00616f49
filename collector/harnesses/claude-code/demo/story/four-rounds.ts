// All goes well: the smallest session that has a failure, a fix and a hook that speaks up.

import { edit, failing, point, read, round, run, type Script, user } from "../script";
import { failed, lintSays, passed } from "./shop";

export const FOUR_ROUNDS: Script = {
  scene: "fix",
  files: {
    "src/auth.ts": `import { SESSION_MINUTES } from "./config";

export interface Token {
  customer: string;
  expiresAt: number;
}

export function isExpired(token: Token, now = Date.now()): boolean {
  return now > token.expiresAt;
}
`,
    "src/auth.test.ts": `import { expect, test } from "vitest";
import { isExpired } from "./auth";

const token = { customer: "c_1042", expiresAt: 5000 };

test("a token is good until its time", () => expect(isExpired(token, 4999)).toBe(false));
test("a token expires on time", () => expect(isExpired(token, 5000)).toBe(true));
`,
  },
  steps: [
    user("Fix the failing tests in auth.ts"),
    round(
      "I'll run the tests to see what fails.",
      failing(
        "npm test",
        failed("src/auth.test.ts > a token expires on time", "AssertionError: expected false to be true"),
      ),
    ),
    round(read("src/auth.ts"), read("src/auth.test.ts")),
    round(
      "The comparison is strict, so a token still passes in the millisecond in which it expires.",
      {
        ...edit("src/auth.ts", "  return now > token.expiresAt;", "  return now >= token.expiresAt;"),
        after: lintSays("src/auth.ts:1:10: 'SESSION_MINUTES' is imported but never used."),
      },
      run("npm test", passed(131)),
    ),
    point(
      "Fixed. `isExpired` compared with `>` where it needed `>=`, so a token outlived its expiry time. All 131 tests pass.\n\nThe linter also reports an unused import in `src/auth.ts`. It was there before, and I left it.",
    ),
  ],
};
