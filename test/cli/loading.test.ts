import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Spool } from "../../collector/recorder/spool";
import { storeEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";
import { test } from "../support/fixtures";
import { say } from "../support/model";
import { Transcript } from "../support/transcript";

/** One function each of the readers, the assembly, the detectors and the parser of config.json. */
const HEAVY = ["assembleSession", "detectAlerts", "parseConfig", "readEvidence"];

/** What `reins sessions` lists, and which of those it loads, as V8 saw it. */
async function listed(sandbox, ...flags) {
  const folder = mkdtempSync(join(sandbox.root, "coverage-"));
  const { stdout, stderr } = await sandbox.reins(["sessions", "--json", ...flags], {
    env: { NODE_V8_COVERAGE: folder },
  });
  const scripts = readdirSync(folder).flatMap((name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result);
  const names = scripts.flatMap(({ functions }) => functions.map(({ functionName }) => functionName));
  const sessions = JSON.parse(stdout);
  const ids = sessions.map(({ id }) => id).sort();
  return { sessions, ids, stderr, loaded: HEAVY.filter((name) => names.includes(name)) };
}

test("the list loads the deriving code only for work that is outstanding, and is complete then", async ({
  sandbox,
}) => {
  const store = openStore(sandbox.data);
  const record = (id) => {
    const log = new Transcript(id).prompt(`Open shop ${id}`).response(id, [say("Done.")]);
    const meta = { kind: "transcript", path: `/logs/${id}.jsonl`, firstLine: 1 };
    storeEvidence(store, { meta, body: Buffer.from(String(log)) });
  };
  record("a");
  expect(await listed(sandbox)).toMatchObject({ ids: ["a"], loaded: HEAVY });
  record("b");
  store.$client.close();
  expect((await listed(sandbox)).ids).toEqual(["a", "b"]);
  expect(await listed(sandbox, "--search", "shop")).toMatchObject({ ids: ["a", "b"], loaded: HEAVY });

  // A process that records keeps a file in the spool, which is no work.
  const spool = new Spool(sandbox.data, { bodyFolders: [] });
  const [{ model, cost }] = (await listed(sandbox)).sessions;
  expect(cost).toBeGreaterThan(0);
  sandbox.write("data/config.json", { exclude: ["/elsewhere"], prices: { [model]: { input: 0, output: 0 } } });
  expect((await listed(sandbox)).sessions.map(({ cost }) => cost)).toEqual([0, 0]);
  expect(await listed(sandbox, "--search", "shop")).toMatchObject({ ids: ["a", "b"], stderr: "", loaded: [] });
  await spool.close([]);

  sandbox.write("data/config.json", { alerts: { nothing: {} } });
  for (const _time of [1, 2]) expect((await listed(sandbox)).stderr).toContain('"nothing" is no kind of alert');
});
