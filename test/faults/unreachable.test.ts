import { expect } from "vitest";
import { test } from "../support/fixtures";
import { freeAddress } from "../support/http";
import { CLAUDE } from "../support/shop";

test("the real client tries an unreachable upstream again, and shows the cause", async ({ sandbox }) => {
  const gone = await freeAddress();
  const run = await sandbox.reins(["run", "--", CLAUDE, "-p", "Hi"], {
    env: { ANTHROPIC_BASE_URL: gone.url, CLAUDE_CODE_MAX_RETRIES: "1" },
  });
  expect(run.stdout).toContain(`Reins could not reach ${gone.url}: connect ECONNREFUSED`);
  expect((await sandbox.onlySession()).rounds).toMatchObject([{ state: "failed", retries: [{}] }]);
});
