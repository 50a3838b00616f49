import { cpSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { ask, forgetfulModel, roundIds } from "../support/faults";
import { say } from "../support/model";
import { seededBytes } from "../support/random";
import { SECRET } from "../support/remains";
import { diskTest, smallDisk } from "../support/small-disk";
import { Transcript } from "../support/transcript";

const MB = 1e6;
const DAY = 86_400_000;
const FULL = /The disk that holds \S+ is full/;
const listed = async (sandbox) => (await sandbox.json("sessions")).map(({ id }) => id);
const databaseOn = (disk) => join(disk.data, "reins.db");

/** Sessions of about 1 MB each. `s0` is of today, `s1` of yesterday, and so on. */
function writeLogs(sandbox, count) {
  for (let age = 0; age < count; age++) {
    const transcript = new Transcript(`s${age}`, {}, Date.now() - age * DAY - 60_000)
      .prompt(age === 1 ? SECRET : `Question ${age}`)
      .response(age, [say("Done.")])
      .add({ type: "unknown", data: seededBytes(age + 1, MB).toString("base64") });
    sandbox.write(`logs/s${age}.jsonl`, String(transcript));
  }
  return join(sandbox.root, "logs");
}

async function fullOfSessions(sandbox, count, megabytes) {
  const disk = await smallDisk(sandbox, megabytes);
  await sandbox.json("import", writeLogs(sandbox, count));
  disk.fill();
  return disk;
}

/** As the first release made it: with no reserve, and a file that shrinks only by being rewritten. */
async function fullOfEarlierSessions(sandbox) {
  await sandbox.json("import", writeLogs(sandbox, 6));
  const database = new Database(join(sandbox.data, "reins.db"));
  database.exec("pragma auto_vacuum = none; vacuum").close();
  rmSync(join(sandbox.data, "reserve"));
  const disk = await smallDisk(sandbox, 40);
  cpSync(sandbox.data, disk.data, { recursive: true });
  disk.fill();
  return disk;
}

const askedFor = ({ stderr }) => Number(stderr.match(/Free ([\d.]+) MB on it/)[1]) * MB;

diskTest("on a full disk commands that read work, and the others name it", async ({ sandbox }) => {
  await fullOfSessions(sandbox, 2, 20);
  expect(await listed(sandbox)).toEqual(["s0", "s1"]);
  for (const command of [
    ["show", "s0"],
    ["context", "req_0"],
    ["why", "Question"],
    ["alerts", "--json"],
    ["compare", "s0", "s1"],
  ])
    expect(await sandbox.reins(command), `${command}`).toMatchObject({ code: 0, stderr: "" });
  expect(await sandbox.json("prune", "--session", "s0", "--dry-run")).toMatchObject({ sessions: [{ id: "s0" }] });
  expect((await sandbox.json("doctor")).problems).toEqual([expect.stringMatching(FULL)]);
  expect(await sandbox.reins(["gc"])).toMatchObject({ code: 0, stderr: expect.stringMatching(FULL) });
  for (const command of [
    ["import", writeLogs(sandbox, 3)],
    ["serve", "--no-open", "--port", "0"],
  ])
    expect(await sandbox.reins(command), `${command}`).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });
  const run = await sandbox.reins(["run", "--", process.execPath, "-p", "6 * 7"]);
  expect(run).toMatchObject({ code: 0, stdout: "42\n", stderr: expect.stringMatching(FULL) });
});

diskTest("a prune frees space on a full disk, and can do so again", async ({ sandbox }) => {
  const disk = await fullOfSessions(sandbox, 6, 40);
  expect(await sandbox.reins(["prune", "--older-than", "3d", "--yes"])).toMatchObject({ code: 0 });
  expect(disk.free()).toBeGreaterThan(3 * MB);
  disk.fill();
  expect(await sandbox.reins(["prune", "--session", "s1", "--yes"])).toMatchObject({ code: 0 });
  expect(await listed(sandbox)).toEqual(["s0", "s2"]);
  expect(readFileSync(databaseOn(disk)).includes("hunter2")).toBe(false);
  expect((await sandbox.json("why", "Question 2")).hits).toMatchObject([{ session: "s2" }]);
});

diskTest("with no room for a copy a prune still shrinks the file, and says how to finish", async ({ sandbox }) => {
  const disk = await fullOfSessions(sandbox, 20, 80);
  const before = statSync(databaseOn(disk)).size;
  const command = ["prune", "--session", "s1", "--session", "s2", "--yes"];
  const first = await sandbox.reins(command);
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining("Erased 2 sessions") });
  expect(statSync(databaseOn(disk)).size).toBeLessThan(before - 1.9 * MB);
  // That it is unfinished keeps no other prune from erasing.
  expect((await sandbox.reins(["prune", "--session", "s3", "--yes"])).stderr).toContain("Erased 1 session");

  disk.fill();
  disk.release(askedFor(first));
  expect(await sandbox.reins(command)).toMatchObject({ code: 0 });
  expect(readFileSync(databaseOn(disk)).includes("hunter2")).toBe(false);
  expect(await listed(sandbox)).toHaveLength(17);
});

diskTest("a disk that an import has filled can be pruned", async ({ sandbox }) => {
  const disk = await smallDisk(sandbox, 24);
  const result = await sandbox.reins(["import", writeLogs(sandbox, 30)]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });
  expect(await sandbox.reins(["prune", "--max-size", "5MB", "--yes"])).toMatchObject({ code: 0 });
  expect(disk.free()).toBeGreaterThan(10 * MB);
  expect((await listed(sandbox)).length).toBeGreaterThan(2);
});

diskTest("a running server leaves the room to the prune, and then stores what waited", async ({ sandbox }) => {
  const [disk, model] = [await smallDisk(sandbox, 80), await forgetfulModel()];
  // The prune must free room for the ten rounds twice over, since a slow reader keeps them in the WAL too.
  await sandbox.json("import", writeLogs(sandbox, 32));
  const { proxy, stderr } = await sandbox.serve(["--upstream", model.url]);
  disk.fill();
  const rounds = Array.from({ length: 10 }, (_item, index) => 100 + index);
  for (const round of rounds) await ask(proxy, round, { content: seededBytes(round, MB).toString("base64") });
  await expect.poll(stderr).toMatch(FULL);
  expect(await sandbox.reins(["prune", "--older-than", "1d", "--yes"])).toMatchObject({ code: 0 });
  await expect.poll(() => listed(sandbox)).toContain("session-a");
  await expect
    .poll(async () => roundIds(await sandbox.json("show", "session-a")))
    .toEqual(rounds.map((round) => `req_${round}`));
});

diskTest("with no reserve, freeing what the prune asks for is enough", async ({ sandbox }) => {
  const disk = await fullOfEarlierSessions(sandbox);
  const command = ["prune", "--session", "s1", "--yes"];
  const refused = await sandbox.reins(command);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });
  expect(await listed(sandbox)).toHaveLength(6);
  disk.release(askedFor(refused));
  expect(await sandbox.reins(command)).toMatchObject({ code: 0 });
  expect(await listed(sandbox)).toHaveLength(5);
  // SQLite's header says whether the file can shrink in place.
  expect(readFileSync(databaseOn(disk)).readUInt32BE(64)).toBe(1);
});

diskTest("with no reserve, so is moving the folder to another disk", async ({ sandbox }) => {
  const disk = await fullOfEarlierSessions(sandbox);
  const command = ["prune", "--session", "s1", "--yes"];
  expect((await sandbox.reins(command)).stderr).toContain("move that folder to another disk, and set REINS_HOME");
  sandbox.env.REINS_HOME = join(sandbox.root, "moved");
  cpSync(disk.data, sandbox.env.REINS_HOME, { recursive: true });
  expect(await sandbox.reins(command)).toMatchObject({ code: 0 });
  expect(await listed(sandbox)).toHaveLength(5);
});
