import { expect, vi } from "vitest";
import { Snapshots } from "../../collector/transcripts/snapshots";
import { factsOf } from "../../core/model/facts";
import { catchUp, followSteps } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { sessionFacts } from "../../db/evidence/facts";
import { asLive, wasResumed } from "../support/by-turn";
import { logged, SESSION, scratchStore } from "../support/evidence";
import { test } from "../support/fixtures";
import { use } from "../support/model";
import { Transcript } from "../support/transcript";

test("a long session that is taken up again is assembled whole once, and after a restart only if its files changed", ({
  sandbox,
}) => {
  sandbox.write("shop/CLAUDE.md", "Use tabs.\n");
  const log = new Transcript(SESSION, { cwd: sandbox.project }).prompt("Read all the files");
  for (let round = 1; round <= 54; round++)
    log.response(round, [use("Read", { file_path: `/work/${round}.ts` })]).result(`toolu_${round}_0`, `Text ${round}`);
  const rows = asLive([logged(log)]);
  const store = scratchStore();
  for (const row of rows.splice(0, 101)) storeEvidence(store, row);
  catchUp(store);
  vi.spyOn(Date, "now").mockReturnValue(log.clock);
  const oneMoreRound = (snapshots) => {
    for (const row of rows.splice(0, 2)) storeEvidence(store, row);
    const steps = [0, 1].flatMap(() => {
      const taken = [...followSteps(store, (stale) => snapshots.takeOfResumedSessions(stale))];
      snapshots.takeOfChangedSessions();
      return taken;
    });
    return {
      assemblies: steps.filter(({ stage }) => stage === "assembling").length,
      isWhole: !wasResumed(store, SESSION),
      snapshots: factsOf(sessionFacts(store, SESSION), "snapshot").length,
    };
  };

  expect(oneMoreRound(new Snapshots(store))).toEqual({ assemblies: 1, isWhole: true, snapshots: 1 });
  expect(oneMoreRound(new Snapshots(store))).toEqual({ assemblies: 1, isWhole: false, snapshots: 1 });
  sandbox.write("shop/CLAUDE.md", "Use spaces.\n");
  expect(oneMoreRound(new Snapshots(store))).toEqual({ assemblies: 1, isWhole: true, snapshots: 2 });
});
