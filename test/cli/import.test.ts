import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { Transcript } from "../support/transcript";

const sample = () =>
  String(
    new Transcript()
      .prompt("修复 auth")
      .response(1, [use("Bash", { command: "ls" })])
      .result("toolu_1_0", "a.ts")
      .response(2, [say("Done")]),
  );

const SAVED_AS = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n  \n")}`,
  "no final newline": (text) => text.trimEnd(),
  "every row twice": (text) => text + text,
};

test.for(Object.keys(SAVED_AS))("a file with %s gives the same session", async (form, { sandbox }) => {
  await sandbox.json("import", sandbox.write("clean/a.jsonl", sample()));
  const clean = await sandbox.onlySession();
  sandbox.env.REINS_HOME += "-second";
  expect(await sandbox.json("import", sandbox.write("другая папка/a.jsonl", SAVED_AS[form](sample())))).toEqual({
    files: 1,
    sessions: 1,
    problems: [],
  });
  expect(await sandbox.onlySession()).toEqual(clean);
});

test("a broken line and a bad path are named, and the rest is read", async ({ sandbox }) => {
  const path = sandbox.write("a.jsonl", sample().replace("\n", "\n{broken\n"));
  const { code, stderr } = await sandbox.reins(["import", "missing.jsonl", path]);
  expect(code).toBe(1);
  expect(stderr).toContain("missing.jsonl: no such file or folder");
  expect(stderr).toContain(`${path}:2: not valid JSON`);
  expect((await sandbox.onlySession()).rounds).toHaveLength(2);
});

test("a half-written last line waits until it is whole", async ({ sandbox }) => {
  const path = sandbox.write("a.jsonl", sample().slice(0, -30));
  expect((await sandbox.json("import", path)).problems).toEqual([
    expect.stringContaining(":4: the last line is not whole"),
  ]);
  appendFileSync(path, sample().slice(-30));
  expect(await sandbox.json("import", path)).toEqual({ files: 1, sessions: 1, problems: [] });
  expect((await sandbox.onlySession()).rounds[1].text).toBe("Done");
  expect((await sandbox.json("import", path)).sessions).toBe(0);
});

test("a result that is read later than its call is paired with it", async ({ sandbox }) => {
  const rows = sample().split(/(?<=\n)/);
  const path = sandbox.write("a.jsonl", rows.slice(0, 2).join(""));
  const outcome = async () => {
    await sandbox.json("import", path);
    return (await sandbox.onlySession()).rounds[0].toolCalls.map((call) => call.outcome);
  };
  expect(await outcome()).toEqual(["pending"]);
  appendFileSync(path, rows.slice(2).join(""));
  expect(await outcome()).toEqual(["ran"]);
});

test("a file of another kind fails with the cause, each time", async ({ sandbox }) => {
  const path = sandbox.write("a.jsonl", Buffer.from(`\ufeff${sample()}`, "utf16le"));
  for (const _time of [1, 2])
    expect(await sandbox.reins(["import", path])).toMatchObject({ code: 1, stderr: expect.stringContaining("UTF-16") });
});

test("a line of many megabytes, a lone surrogate and an unknown row are all kept", async ({ sandbox }) => {
  const transcript = new Transcript()
    .prompt("half \ud83d pair")
    .add({ type: "from-the-future" })
    .attach({ type: "novel" });
  transcript
    .response(1, [use("Read", { file_path: "big" })])
    .result("toolu_1_0", "x".repeat(5_000_000))
    .response(2, [say("Done")]);
  expect((await sandbox.json("import", sandbox.write("a.jsonl", String(transcript)))).problems).toEqual([]);
  const { messages } = await sandbox.json("context", "req_2");
  expect([messages[0].content[0].text, messages[2].content[0].content.length]).toEqual(["half \ud83d pair", 5_000_000]);
});

test("several processes can start on one new database", async ({ sandbox }) => {
  const ids = ["a", "b", "c", "d"];
  await Promise.all(
    ids.map((id, index) =>
      sandbox.json(
        "import",
        sandbox.write(`${id}.jsonl`, String(new Transcript(id).prompt(id).response(index + 1, [say(id)]))),
      ),
    ),
  );
  expect((await sandbox.json("sessions")).map(({ id }) => id)).toEqual(ids);
});

test("an import large enough for a second thread gives what its parts give one by one", async ({ sandbox }) => {
  const ids = [1, 2, 3, 4, 5, 6];
  const paths = ids.map((id) => {
    const transcript = new Transcript(`s${id}`, { cwd: sandbox.project }).prompt(`task ${id}`);
    for (let round = id * 10; round < id * 10 + 8; round++)
      transcript
        .response(round, [use("Bash", { command: `make part${round}` })])
        .result(`toolu_${round}_0`, `marker-${round}-end`, { toolUseResult: { ignored: "-".repeat(200_000) } });
    return sandbox.write(
      `${id > 3 ? "all/late" : "all/early"}/s${id}.jsonl`,
      String(transcript.response(id, [say("Done")])),
    );
  });
  const record = () =>
    Promise.all([sandbox.json("sessions"), sandbox.json("why", "marker-"), sandbox.json("why", "marker-43-end")]);
  expect(await sandbox.json("import", dirname(dirname(paths[0])))).toEqual({ files: 6, sessions: 6, problems: [] });
  const together = await record();
  expect(together[0].map(({ counts }) => counts.rounds)).toEqual(ids.map(() => 9));
  expect(together[2].hits).toMatchObject([{ session: "s4", firstRound: "req_44" }]);

  sandbox.env.REINS_HOME += "-second";
  for (const path of [paths[0], paths[5]]) await sandbox.json("import", dirname(path));
  expect(await record()).toEqual(together);
});

test("each row of an unknown agent's log is reported, though a known log's odd row is not", async ({ sandbox }) => {
  const odd = `${JSON.stringify({ id: "1", type: "user", content: [{ text: "Hi" }] })}\n`;
  const { stderr } = await sandbox.reins(["import", sandbox.write("other/chat.jsonl", odd.repeat(8))]);
  expect([stderr.match(/not a transcript row/g).length, stderr.includes("3 more lines")]).toEqual([5, true]);

  sandbox.env.REINS_HOME += "-second";
  const path = sandbox.write("own/a.jsonl", sample());
  await sandbox.json("import", path);
  appendFileSync(path, odd);
  expect(await sandbox.json("import", path)).toMatchObject({ problems: [] });
  expect((await sandbox.json("doctor")).problems).toEqual([]);
});
