// The real client and Reins' matcher, given the same generated rules and calls.

import { expect, test } from "vitest";
import { evaluate, readPermissions } from "../../core/harnesses/claude-code/permissions";
import { askClient } from "./permissions/client";
import { scenario } from "./permissions/scenarios";

const [FIRST_SEED, LAST_SEED] = (process.env.PERMISSION_SEEDS ?? "1-12").split("-").map(Number);
const SEEDS = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);

function agrees(client, { verdict, rules }) {
  return client.verdict === verdict && (!client.layer || client.layer === rules[0]?.layer);
}

test.each(SEEDS)("the matcher agrees with the client on the rules and calls of seed %i", async (seed) => {
  const { files, place, calls } = await askClient(scenario(seed));
  const permissions = readPermissions(files);
  const differences = calls
    .map(({ tool, input, client }) => ({ tool, input, client, ours: evaluate(tool, input, permissions, place) }))
    .filter(({ client, ours }) => !agrees(client, ours));

  expect(calls.length).toBeGreaterThanOrEqual(20);
  expect(differences).toEqual([]);
});
