// SQLite's limit on pages gives the error of a full disk on any machine. test/faults/full-disk.test.ts fills real ones.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pruneChoice } from "../../collector/actions/prune";
import { takeIn } from "../../collector/recorder/intake";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { choose } from "../../db/prune/choose";
import { inBatches } from "../../db/prune/room";
import { diskBytes } from "../../db/prune/scrub";
import { listSessions } from "../../db/sessions";
import { keepReserve, RESERVE_BYTES } from "../../db/store/reserve";
import { hooked, scratchStore, storeOf } from "../support/evidence";
import { seededBytes } from "../support/random";

const SIZE = 500_000;
const prompted = (seed) =>
  hooked(seed, "UserPromptSubmit", { session_id: `s${seed}`, prompt: seededBytes(seed, SIZE).toString("base64") });

function leaveRoom({ $client: client }, pages) {
  client.pragma(`max_page_count = ${client.pragma("page_count", { simple: true }) + pages}`);
}

test("a record that finds no room waits, the cause is named, and a prune makes room for it", () => {
  const store = storeOf([1, 2, 3].map(prompted));
  leaveRoom(store, 20);
  const take = () => takeIn(store, prompted(4), { bodyFolders: [] }, expect.unreachable);
  expect(take).toThrow(/The disk that holds .+ is full\. .*reins prune/);

  const before = diskBytes(store);
  pruneChoice(store, choose(store, { sessions: ["s1", "s2"] }), true);
  expect(diskBytes(store)).toBeLessThan(before - 2 * SIZE);
  take();
  catchUp(store);
  expect(listSessions(store).map(({ id }) => id)).toEqual(["s4", "s3"]);
});

test("a batch that is too large for the room is done in parts, and one item that is too large is an error", () => {
  const store = scratchStore();
  store.$client.exec("create table copies (bytes)");
  leaveRoom(store, 30);
  const copy = store.$client.prepare("insert into copies values (zeroblob(?))");
  const done = [];
  const work = (sizes) => {
    for (const size of sizes) copy.run(size);
    store.$client.exec("delete from copies");
    done.push(...sizes);
  };
  const sizes = [50_001, 50_002, 50_003, 50_004, 50_005];
  inBatches(store, sizes, sizes.length, work);
  expect(done).toEqual(sizes);
  expect(() => inBatches(store, [SIZE], 1, work)).toThrow("is full");
});

test("the reserve is left to a prune while that runs, and is set aside again after one that was killed", async () => {
  const store = scratchStore();
  const reserve = join(store.home, "reserve");
  const pruning = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  try {
    writeFileSync(reserve, `${pruning.pid}`);
    keepReserve(store.home);
    expect(() => storeEvidence(store, prompted(1))).toThrow("A prune is making room");
  } finally {
    pruning.kill("SIGKILL");
    await once(pruning, "exit");
  }
  expect(storeEvidence(store, prompted(1))).toBe(1);
  keepReserve(store.home);
  expect(statSync(reserve).size).toBe(RESERVE_BYTES);
});
