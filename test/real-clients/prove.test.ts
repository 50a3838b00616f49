import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, use } from "../support/model";
import { RULES, rule } from "../support/planted";
import { watchFor } from "../support/remains";
import { DUMMY_KEY } from "../support/sandbox";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";
import { strictProvider } from "../support/strict-provider";

posixTest("a request of Claude Code is searched, and its provider accepts every arm", async ({ sandbox }) => {
  makeShop(sandbox);
  sandbox.write("shop/CLAUDE.md", RULES);
  const model = await closedAfter(
    strictProvider(({ messages }, body) => {
      if (!messages.some(({ role }) => role === "assistant")) return [use("Bash", { command: "npm test" })];
      return [say(body.includes(rule(12)) ? "Ahoy." : "Done.")];
    }),
  );
  sandbox.env.ANTHROPIC_BASE_URL = model.url;
  await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT]);
  const before = await sandbox.onlySession();
  const recorded = model.requests.splice(0).at(-1);
  const original = JSON.parse(recorded.body);
  expect(String(recorded.body)).toContain('"signature"');

  const found = await sandbox.json("prove", before.rounds[1].id, "--expect", "Ahoy", "--samples", "4", "--yes");
  expect(found.answer).toBe("With CLAUDE.md:12, 4 of 4 did it; without, 0 of 4. That is a cause.");
  expect([found.with, found.without, found.trials.filter(({ error }) => error)]).toEqual([
    { hits: 4, samples: 4 },
    { hits: 0, samples: 4 },
    [],
  ]);
  for (const { url, headers, body } of model.requests) {
    for (const name of ["anthropic-beta", "anthropic-version", "x-api-key", "authorization"])
      expect(headers[name]).toBe(recorded.headers[name]);
    // The tools and the system prompt, with their markers, are the prefix that the session has cached.
    expect([url, { ...JSON.parse(body), messages: [] }]).toEqual([recorded.url, { ...original, messages: [] }]);
  }
  expect(await sandbox.onlySession()).toEqual(before);
  expect(watchFor(sandbox.data, DUMMY_KEY)()).toEqual([]);
});
