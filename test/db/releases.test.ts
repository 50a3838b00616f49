import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { expect } from "vitest";
import { openStore } from "../../db/open";
import { loadStartPage } from "../../db/start-page";
import { requestBody, SESSION } from "../support/evidence";
import { test } from "../support/fixtures";
import { ROOT } from "../support/sandbox";

const RELEASES = join(ROOT, "test", "db", "releases");

test.for(readdirSync(RELEASES).filter((name) => name.endsWith(".br")))("%s opens whole", async (name, { sandbox }) => {
  sandbox.write("data/reins.db", brotliDecompressSync(readFileSync(join(RELEASES, name))));
  const session = await sandbox.onlySession();
  expect(session).toMatchObject({
    id: SESSION,
    title: "Fix the tests",
    channels: ["wire", "otel", "hooks", "transcript"],
    usage: { output: 100 },
    counts: { rounds: 5, failed: 5 },
  });
  expect(session.alerts.filter(({ silenced }) => silenced === "dismissed")).toHaveLength(1);
  const raw = await sandbox.reins(["context", "req_1", "--raw"]);
  expect(raw.stdout).toBe(requestBody([{ role: "user", content: "Fix the tests" }]));
  expect((await sandbox.json("why", "auth.test.ts")).hits[0].session).toBe(SESSION);
  const store = openStore(sandbox.data);
  const { listing, overview } = loadStartPage(store, { earliest: "1" }, 1);
  store.$client.close();
  expect(overview.spending.series).toMatchObject([{ total: { requests: 5, tokens: listing.totals.tokens } }]);
  expect(await sandbox.json("prune", "--session", SESSION, "--yes")).toMatchObject({ sessions: [{ id: SESSION }] });
  const { $client } = openStore(sandbox.data);
  expect([$client.pragma("integrity_check", { simple: true }), $client.prepare("select * from chunks").all()]).toEqual([
    "ok",
    [],
  ]);
  $client.close();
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
