// Wherever an address and a key are set, the same server gets the same key with and without Reins.
// DESTINATION_SEEDS=FIRST-LAST tries other set-ups, each in every way.

import { expect } from "vitest";
import { posixTest } from "../support/fixtures";
import { claudeCase, codexCase, dotenvCase } from "./destinations/cases";
import { makeWorld } from "./destinations/world";

const AGENTS = { "Claude Code": [claudeCase, 8], Codex: [codexCase, 7], "a dotenv program": [dotenvCase, 5] };

const cases = Object.entries(AGENTS).flatMap(([agent, [make, count]]) => {
  const [first, last] = process.env.DESTINATION_SEEDS?.split("-").map(Number) ?? [0, count - 1];
  return Array.from({ length: last - first + 1 }, (_, index) => ({ agent, make, seed: first + index }));
});

posixTest.for(cases)("$agent, set-up $seed", async ({ make, seed }, { sandbox, annotate }) => {
  const world = await makeWorld(sandbox);
  const { words, folder, settings, takesSettings } = await make(seed, sandbox, world);
  const { outcome: bare } = await world.bare(words, folder);
  await annotate(JSON.stringify({ folder, settings, bare }));
  // A client may refuse to start on a broken file. Then it must do so under Reins too.
  expect(bare.seen.length > 0 || bare.code !== 0).toBe(true);
  // To save time, the usual set-ups take turns at the ways that come in pairs.
  const isTried = (_way, index) => process.env.DESTINATION_SEEDS || index === 0 || (index + seed) % 2 === 0;
  for (const [way, start] of Object.entries(world.ways).filter(isTried)) {
    const { outcome, stderr } = await start(words, folder, takesSettings);
    expect.soft(outcome, `${way}: ${stderr}`).toEqual(bare);
  }
});
