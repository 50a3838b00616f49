import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import Database from "better-sqlite3";
import { describe, expect } from "vitest";
import { sum } from "../../core/util/collections";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { filePosition } from "../../db/evidence/files";
import { acknowledgedSpans, forwardedSince, loadExportable } from "../../db/queries/export";
import { loadDetail } from "../../db/queries/round";
import { loadStartPage } from "../../db/queries/start-page";
import { loadSession, locateRequest } from "../../db/sessions";
import { evalRunsOf } from "../../db/sessions/evals";
import { experimentsOn } from "../../db/sessions/experiments";
import { latestScan } from "../../db/sessions/scans";
import { storeId } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { requestBody, SESSION } from "../support/evidence";
import { test } from "../support/fixtures";
import { ROOT } from "../support/sandbox";
import { storedEvidence, storedText } from "../support/stored";
import { repeat } from "../support/work";
import { aside, EXCLUDED, RULE, writeHarness } from "./releases/story";

const RELEASES = join(ROOT, "test", "db", "releases");
/** All but the first, which has one session and a dismissal only. */
const FOLDERS = readdirSync(RELEASES).filter((name) => existsSync(join(RELEASES, name, "config.json")));
const fixture = (...path) => readFileSync(join(RELEASES, ...path));
const sessionIds = async (sandbox) => (await sandbox.json("sessions")).map(({ id }) => id).sort();

/** Puts a release's data folder in place, and returns the path of its database. */
function install(sandbox, folder) {
  if (existsSync(join(RELEASES, folder, "config.json")))
    sandbox.write("data/config.json", fixture(folder, "config.json"));
  return sandbox.write("data/reins.db", brotliDecompressSync(fixture(folder, "reins.db.br")));
}

async function expectFirstSession(sandbox) {
  const session = await sandbox.json("show", SESSION);
  expect(session).toMatchObject({
    title: "Fix the tests",
    channels: ["wire", "otel", "hooks", "transcript"],
    usage: { output: 100 },
    counts: { rounds: 5, failed: 5 },
  });
  const raw = await sandbox.reins(["context", "req_1", "--raw"]);
  expect(raw.stdout).toBe(requestBody([{ role: "user", content: "Fix the tests" }]));
  expect((await sandbox.json("why", "auth.test.ts")).hits[0].session).toBe(SESSION);
  return session;
}

test.for([["schema-5", [SESSION], 5], ...FOLDERS.map((folder) => [folder, [SESSION, "session-b"], 11])])(
  "%s opens, and can be pruned to nothing",
  async ([folder, ids, requests], { sandbox }) => {
    install(sandbox, folder);
    expect(await sessionIds(sandbox)).toEqual(ids);
    const { alerts } = await expectFirstSession(sandbox);
    expect(alerts.filter(({ silenced }) => silenced === "dismissed")).toHaveLength(1);
    const store = openStore(sandbox.data);
    const { listing, overview } = loadStartPage(store, { earliest: "1" }, 1);
    store.$client.close();
    const totals = overview.spending.series.map(({ total }) => total);
    expect([sum(totals, (total) => total.requests), sum(totals, (total) => total.tokens)]).toEqual([
      requests,
      listing.totals.tokens,
    ]);
    const { sessions } = await sandbox.json("prune", ...ids.flatMap((id) => ["--session", id]), "--yes");
    expect(sessions.map(({ id }) => id).sort()).toEqual(ids);
    const { $client } = openStore(sandbox.data);
    expect([
      $client.pragma("integrity_check", { simple: true }),
      $client.prepare("select * from chunks").all(),
    ]).toEqual(["ok", []]);
    $client.close();
  },
);

test("a request that a release stored is not stored again", ({ sandbox }) => {
  install(sandbox, "schema-14");
  const exchanges = storedEvidence(sandbox, "exchange");
  const store = openStore(sandbox.data);
  for (const item of exchanges) storeEvidence(store, item);
  store.$client.close();
  expect(exchanges).not.toEqual([]);
  expect(storedEvidence(sandbox, "exchange")).toHaveLength(exchanges.length);
});

test("rounds in an earlier format are gone before anything reads them, and are derived again", ({ sandbox }) => {
  install(sandbox, "schema-5");
  const store = openStore(sandbox.data);
  expect([loadSession(store, SESSION), locateRequest(store, "req_1")]).toEqual([undefined, undefined]);
  catchUp(store);
  expect(loadSession(store, SESSION).rounds).toHaveLength(5);
  store.$client.close();
});

describe.for(FOLDERS)("of the release with %s", (folder) => {
  /** Opens its database. `written` has the rows whose values are random, as they were before any migration. */
  async function upgrade(sandbox) {
    const before = new Database(install(sandbox, folder));
    const written = Object.fromEntries(
      ["identity", "backends", "files"].map((table) => [table, before.prepare(`select * from ${table}`).all()]),
    );
    before.close();
    const { project } = await sandbox.json("show", SESSION);
    const store = openStore(sandbox.data);
    return { store, written, project };
  }

  test("each kind of evidence is read", async ({ sandbox }) => {
    install(sandbox, folder);
    expect(new Set(storedEvidence(sandbox).map(({ meta }) => meta.kind))).toEqual(
      new Set(["exchange", "otlp", "otlp_file", "hook", "transcript", "side_file", "snapshot", "gap"]),
    );
    expect((await sandbox.json("show", SESSION)).gaps).toMatchObject([{ channel: "hooks", cause: "too_large" }]);
    expect((await sandbox.json("why", RULE, "--session", SESSION)).notSent).toMatchObject([
      { session: SESSION, path: expect.stringMatching(/shop\/CLAUDE\.md$/), line: 1 },
    ]);
    expect(await sandbox.json("context", "req_11")).toMatchObject({
      system: "Be useful.",
      messages: [{ role: "user", content: "Count the files" }],
    });
    const store = openStore(sandbox.data);
    const [round] = loadSession(store, "session-b").rounds;
    expect(loadDetail(store, round).calls).toMatchObject([{ fullOutput: "The whole listing" }]);
    store.$client.close();
  });

  test("the dismissal and the mute hold, and silence nothing else", async ({ sandbox }) => {
    install(sandbox, folder);
    const silences = async (id) =>
      Object.fromEntries(
        (await sandbox.json("show", id)).alerts.map(({ kind, silenced = "open" }) => [kind, silenced]),
      );
    expect(await silences(SESSION)).toMatchObject({ "same-call": "dismissed" });
    expect(await silences("session-b")).toMatchObject({ "same-call": "open", "output-truncated": "muted" });
  });

  test("the scan, the eval run and the experiment are there", async ({ sandbox }) => {
    const { store, project } = await upgrade(sandbox);
    expect(latestScan(store, project)).toMatchObject({
      findings: [{ check: "dead-reference", path: "CLAUDE.md", line: 1, evidence: RULE }],
      ignored: [{ path: ".claude/rules/old.md" }],
    });
    expect(evalRunsOf(store, project)).toMatchObject([
      { cases: [{ id: "greet", outcome: "passed", changed: ["out.txt"] }] },
    ]);
    expect(experimentsOn(store, "req_1")).toMatchObject([
      {
        verdict: "cause",
        with: { hits: 5, samples: 5 },
        without: { hits: 0, samples: 5 },
        causes: [{ lines: [{ text: "Be useful." }] }],
        trials: { length: 10 },
      },
    ]);
    store.$client.close();
  });

  test("no transcript would be read again, and no span forwarded again", async ({ sandbox }) => {
    const { store, written } = await upgrade(sandbox);
    const file = written.files.find(({ path }) => path.endsWith(`${SESSION}.jsonl`));
    expect(filePosition(store, file.path)).toMatchObject({ ...file, lines: 11 });
    expect(storeId(store)).toBe(written.identity[0].id);
    const [backend] = written.backends;
    expect(forwardedSince(store, backend.id, 0)).toBe(backend.since);
    const spans = loadExportable(store, "session-b", false).traces.flatMap(({ steps }) => steps.map(({ id }) => id));
    expect(spans).toHaveLength(12);
    expect(acknowledgedSpans(store, backend.id, "session-b").sort()).toEqual(spans.sort());
    store.$client.close();
  });

  test("the pruned session and the excluded one stay out", async ({ sandbox }) => {
    install(sandbox, folder);
    // None of these names the excluded folder, so only the database can know them.
    for (const id of ["pruned", "excluded", "welcome"]) sandbox.write(`logs/${id}.jsonl`, aside(id));
    await sandbox.reins(["import", join(sandbox.root, "logs")]);
    expect(await sessionIds(sandbox)).toEqual([SESSION, "session-b", "welcome"]);
    expect(storedText(sandbox)).not.toMatch(/The answer of (pruned|excluded)/);
  });

  test("the bundle is imported", async ({ sandbox }) => {
    await sandbox.json("import", join(RELEASES, folder, "session.reins"));
    expect((await expectFirstSession(sandbox)).gaps).toMatchObject([{ channel: "hooks", cause: "too_large" }]);
  });

  test("config.json sets its threshold and its exclusion", async ({ sandbox }) => {
    sandbox.write(`logs/${SESSION}.jsonl`, String(repeat(3, (work) => work.run("ls", "a.ts"))));
    await sandbox.json("import", join(sandbox.root, "logs"));
    expect(await sandbox.json("alerts")).toMatchObject([{ kind: "same-call" }]);
    sandbox.write("data/config.json", fixture(folder, "config.json"));
    expect(await sandbox.json("alerts")).toEqual([]);
    sandbox.write("logs/secret.jsonl", aside("secret", EXCLUDED));
    sandbox.write("logs/welcome.jsonl", aside("welcome"));
    await sandbox.reins(["import", join(sandbox.root, "logs")]);
    expect(await sessionIds(sandbox)).toEqual([SESSION, "welcome"]);
  });

  test("reins.json ignores its finding", async ({ sandbox }) => {
    writeHarness(sandbox);
    sandbox.write("shop/reins.json", fixture(folder, "reins.json"));
    expect(JSON.parse((await sandbox.reins(["gc", "--json"])).stdout)).toMatchObject({
      findings: [{ check: "dead-reference", path: "CLAUDE.md" }],
      ignored: [{ path: ".claude/rules/old.md", reason: "Kept as a record" }],
    });
  });
});

test.for(["delete", "wal", "wal, not folded in"])(
  "a database from a newer Reins is refused untouched (journal: %s)",
  async (journal, { sandbox }) => {
    const { $client } = openStore(join(sandbox.root, "newer"));
    $client.exec(`pragma journal_mode = ${journal.split(",")[0]}; pragma user_version = 999`);
    if (!journal.includes(",")) $client.close();
    const names = ["reins.db", "reins.db-wal"];
    const filesIn = (folder) => names.map((name) => existsSync(join(folder, name)) && readFileSync(join(folder, name)));
    const before = filesIn(join(sandbox.root, "newer"));
    $client.close();
    for (const [index, bytes] of before.entries()) if (bytes) sandbox.write(`data/${names[index]}`, bytes);

    const commands = [
      ["sessions"],
      ["serve", "--no-open", "--port", "0"],
      ["import", sandbox.write("a.jsonl", "{}\n")],
      ["env"],
      ["prune", "--older-than", "1d", "--yes"],
    ];
    for (const command of journal === "wal" ? commands : commands.slice(0, 1))
      expect(await sandbox.reins(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Reins") });
    expect(await sandbox.reins(["run", "--", process.execPath, "-e", "console.log('ran')"])).toMatchObject({
      code: 0,
      stdout: "ran\n",
      stderr: expect.stringMatching(/Not recording.*newer Reins/),
    });
    expect(filesIn(sandbox.data).map((bytes, index) => (bytes ? bytes.equals(before[index]) : !before[index]))).toEqual(
      [true, true],
    );
  },
);
