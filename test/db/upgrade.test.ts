import { expect } from "vitest";
import { backlogSteps, catchUp, deriveSteps } from "../../db/derive";
import { backlogProgress } from "../../db/derive/backlog";
import { storeEvidence } from "../../db/evidence";
import { listSessions, loadSession } from "../../db/sessions";
import { setCounter } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { logged, storeOf } from "../support/evidence";
import { test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";

/** Stored in another order than they happened. */
const history = () =>
  [1, 3, 0, 2].flatMap((age) => fourChannels(`old${age}`, `Task ${age}`, { round: age + 1, second: -60 * age }).all);
const idsIn = (store) => listSessions(store).map(({ id }) => id);

test("after an upgrade new records show at once, and earlier sessions return whole, the latest first", () => {
  const store = storeOf(history());
  const before = idsIn(store).map((id) => loadSession(store, id));
  setCounter(store, "derivation", -1);
  for (const item of fourChannels("new", "Now", { round: 9, second: 600 }).all) storeEvidence(store, item);
  Array.from(deriveSteps(store));
  expect([idsIn(store), backlogProgress(store).percent]).toEqual([["new"], 0]);

  const returned = new Set();
  for (const _step of backlogSteps(store, { batchMs: 0 })) {
    // As a run would, which must not pay for them.
    Array.from(deriveSteps(store));
    for (const { id, channels } of listSessions(store)) returned.add(`${id} ${channels.length}`);
  }
  expect([...returned]).toEqual(["new 4", "old0 4", "old1 4", "old2 4", "old3 4"]);
  expect(before.map(({ id }) => loadSession(store, id))).toEqual(before);
  expect(backlogProgress(store)).toBeNull();
});

test("a session that is taken up again returns ahead of its turn, and a second upgrade midway loses nothing", () => {
  const store = storeOf(history());
  setCounter(store, "derivation", -1);
  storeEvidence(store, logged(fourChannels("old3", "More", { round: 9, second: 600 }).transcript, "/logs/more.jsonl"));
  Array.from(deriveSteps(store));
  expect([idsIn(store), loadSession(store, "old3").channels.length]).toEqual([["old3"], 4]);
  backlogSteps(store, { batchMs: 0 }).next();
  setCounter(store, "derivation", -2);
  catchUp(store);
  expect(listSessions(store).map(({ channels }) => channels.length)).toEqual([4, 4, 4, 4]);
});

test("a run leaves the earlier sessions to a server, which reads them unasked", async ({ sandbox }) => {
  const store = openStore(sandbox.data);
  for (const item of history()) storeEvidence(store, item);
  catchUp(store);
  setCounter(store, "derivation", -1);
  const hook = JSON.stringify(String(fourChannels("new", "Now").hook.body));
  const agent = `fetch(process.env.REINS_RECEIVER + "/hooks/claude-code", { method: "POST", body: ${hook} })`;
  expect((await sandbox.reins(["run", "--", process.execPath, "-e", agent])).stderr).toContain("/sessions/new");
  expect([idsIn(store), backlogProgress(store).percent]).toEqual([["new"], 0]);
  await sandbox.serve(["--no-watch"]);
  await expect.poll(() => idsIn(store)).toHaveLength(5);
  store.$client.close();
});
