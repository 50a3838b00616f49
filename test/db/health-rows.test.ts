import { expect, test, vi } from "vitest";
import { instructionsIn, instructionsOfRounds } from "../../core/analysis/rules/sent-instructions";
import { digestOfFile } from "../../core/util/digest";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { loadContexts } from "../../db/sessions/contexts";
import { healthOfSession, healthSteps } from "../../db/sessions/health";
import { logged, SESSION, scratchStore, storeOf } from "../support/evidence";
import { say } from "../support/model";
import { Transcript } from "../support/transcript";

test("a growing session's row is worked out ahead only as it grows by a quarter, and is whole when asked for", () => {
  const [store, log] = [scratchStore(), new Transcript()];
  const workedAt = [];
  for (let round = 1; round <= 30; round++) {
    const from = log.rows.length;
    log.prompt(`Step ${round}`).response(round, [say("Done")]);
    const { meta } = logged(log);
    const body = Buffer.from(String(log).split("\n").slice(from).join("\n"));
    storeEvidence(store, { meta: { ...meta, firstLine: from + 1 }, body });
    catchUp(store);
    if (Array.from(healthSteps(store)).length > 0) workedAt.push(round);
  }
  expect(workedAt).toEqual([1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29]);
  expect(healthOfSession(store, SESSION)[0].use.rounds).toBe(30);
});

test("each round's instructions are known from a few requests, even where a file was changed and changed back", () => {
  const [log, path] = [new Transcript(), "/work/shop/api/CLAUDE.md"];
  const changes = { 1: "Use tabs.", 40: "Use spaces.", 42: "Use tabs." };
  for (let round = 1; round <= 100; round++) {
    log.prompt(`Step ${round}`);
    if (changes[round]) log.attach({ type: "nested_memory", path, content: { path, content: changes[round] } });
    log.response(round, [say("Done")]);
  }
  const contexts = loadContexts(storeOf([logged(log)]), SESSION);
  const { rounds } = contexts.session;
  const rebuilding = vi.spyOn(contexts, "of");
  const found = instructionsOfRounds(contexts, rounds);
  expect(new Set(rebuilding.mock.calls.map(([round]) => round)).size).toBeLessThan(16);
  const digests = rounds.map((round) => found.get(round).files["api/CLAUDE.md"]);
  expect(digests).toEqual(rounds.map((round) => digestOfFile(instructionsIn(contexts, round).get("api/CLAUDE.md"))));
  expect(digests.flatMap((digest, index) => (digest === digests[0] ? [] : index + 1))).toEqual([40, 41]);
});
