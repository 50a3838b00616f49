import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { MAX_BUNDLE_BYTES, readBundle, writeBundle } from "../../collector/actions/share/bundle";
import { SHARE_ROUTE } from "../../core/sharing/files/vocabulary";
import { SESSION } from "../support/evidence";
import { test } from "../support/fixtures";
import { leaksIn, leakySession, NEIGHBOUR, PRIVATE } from "../support/leaky";
import { plant } from "../support/planted";
import { Sandbox } from "../support/sandbox";
import { unpacked } from "../support/secrets";
import { storedEvidence } from "../support/stored";
import { Transcript } from "../support/transcript";

const MASKED = ["a.html", "a.md", "a.har", "a.reins"];
const sender = new Sandbox();
const pathOf = (name) => join(sender.project, name);
const read = (name) => unpacked(readFileSync(pathOf(name)), name);
const results = {};

beforeAll(async () => {
  plant(sender, ...leakySession());
  const runs = [...MASKED.map((name) => [name]), ["plain.reins", "--no-mask"]];
  for (const [name, ...flags] of runs) results[name] = await sender.reins(["export", "sess", "--out", name, ...flags]);
}, 120_000);
afterAll(() => sender.dispose());

test.for(MASKED)("%s holds nothing private, and nothing of another session", (name) => {
  expect(results[name].code).toBe(0);
  const text = read(name);
  expect(leaksIn(text)).toEqual([]);
  expect(text).not.toContain(NEIGHBOUR);
  expect(text).toMatch(/It is live\. I used MASKED_SECRET_\d/);
});

test("it says what it masked without repeating it, and leaves no copy behind", () => {
  const { stderr } = results["a.html"];
  expect(stderr).toContain("Masked 6 secrets, 1 e-mail address, 2 account or device ids and 1 home folder.");
  expect(stderr).toContain("Left out 1 image or PDF");
  expect(stderr).toContain("DB_PASSWORD");
  expect(leaksIn(stderr)).toEqual(["user"]);
  expect(readdirSync(sender.env.TMPDIR)).toEqual([]);
});

test("the dashboard gives the same file, and leaves no copy behind however the download ends", async ({ sandbox }) => {
  plant(sandbox, ...leakySession());
  const url = (await sandbox.serve(["--no-watch"])).dashboard.replace("/?", `${SHARE_ROUTE}?`);
  const ask = (wanted, signal?) => fetch(url, { method: "POST", body: JSON.stringify(wanted), signal });
  const copies = () => readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("reins-export-"));
  expect(await (await ask({ session: SESSION, format: "har" })).text()).toBe(read("a.har"));
  const refused = await ask({ session: "nobody", format: "har" });
  expect([refused.status, await refused.text()]).toEqual([400, expect.stringMatching(/^No session has an id/)]);
  await expect.poll(copies).toEqual([]);

  const leaving = new AbortController();
  const abandoned = ask({ session: SESSION, format: "html" }, leaving.signal).catch(() => undefined);
  await expect.poll(copies, { interval: 5 }).toHaveLength(1);
  leaving.abort();
  await abandoned;
  await expect.poll(copies).toEqual([]);
});

test("--no-mask keeps everything of the session, in a file that only its owner may read", () => {
  expect(leaksIn(read("plain.reins"))).toEqual(Object.keys(PRIVATE));
  expect(read("plain.reins")).not.toContain(NEIGHBOUR);
  expect(results["plain.reins"].stderr).toContain("Nothing was masked");
  if (process.platform !== "win32") expect(statSync(pathOf("plain.reins")).mode & 0o077).toBe(0);
});

test("in Markdown, recorded text is only ever code", () => {
  const [types, prose, code] = [new Set(), [], []];
  visit(fromMarkdown(read("a.md")), ({ type, value }) => {
    types.add(type);
    (type === "text" ? prose : code).push(value);
  });
  expect(["html", "link", "image"].filter((type) => types.has(type))).toEqual([]);
  expect(prose.join()).not.toMatch(/Heading|someone|pixel|script>|date/);
  expect(code.join()).toMatch(/````\n# Heading.*\n.*修复测试 Größe/);
  expect(read("a.md")).not.toMatch(/(?![\n\t])\p{Cc}/u);
});

test("a HAR has each exchange, with its bodies unpacked", () => {
  const { version, entries } = JSON.parse(read("a.har")).log;
  expect(version).toBe("1.2");
  expect(entries.map(({ request }) => JSON.parse(request.postData.text).messages.length)).toEqual([1, 3, 5, 7]);
  expect(entries[0]).toMatchObject({
    startedDateTime: "2026-03-09T12:00:01.500Z",
    time: 400,
    request: { method: "POST", url: "http://localhost/v1/messages" },
    response: { status: 200, content: { mimeType: "text/event-stream", text: expect.stringContaining("/home/USER") } },
  });
});

test("a file is replaced only with --force, and wrong usage writes nothing", async () => {
  sender.write("shop/mine.md", "mine");
  const before = readdirSync(sender.project);
  const run = (...args) => sender.reins(["export", ...args]);
  expect(
    await Promise.all([
      run(SESSION, "--out", "mine.md"),
      run(SESSION, "--out", "a.txt"),
      run("neighbour", "--out", "b.har"),
      run(SESSION, "--dry-run"),
    ]),
  ).toMatchObject([
    { code: 1, stderr: expect.stringContaining("Add --force") },
    { code: 2, stderr: expect.stringContaining("does not say which format") },
    { code: 1, stderr: expect.stringContaining("did not pass the proxy") },
    { code: 0, stderr: expect.stringContaining("6 secrets") },
  ]);
  expect([readdirSync(sender.project), read("mine.md")]).toEqual([before, "mine"]);
  expect(await sender.json("export", SESSION, "--out", "mine.md", "--force")).toMatchObject({ format: "markdown" });
  expect(read("mine.md")).toBe(read("a.md"));
});

describe("a bundle", () => {
  const outline = ({ rounds, usage, channels }) => ({
    usage,
    channels,
    rounds: rounds.map(({ id, fidelity, toolCalls }) => [id, fidelity, toolCalls.map(({ outcome }) => outcome)]),
  });

  test("gives another Reins the same session and the same bytes, once", async ({ sandbox }) => {
    const plain = pathOf("plain.reins");
    expect(await sandbox.json("import", plain, plain)).toMatchObject({ sessions: 1, problems: [] });
    const [own, theirs] = await Promise.all([sender.json("show", SESSION), sandbox.onlySession()]);
    expect(theirs).toEqual({ ...own, imported: true });
    const bytesIn = (one) => storedEvidence(one, "exchange").map(({ body, reply }) => [body, reply]);
    expect(bytesIn(sandbox)).toEqual(bytesIn(sender));
  });

  test("that is masked still joins its channels, and must be erased before another version is taken", async ({
    sandbox,
  }) => {
    await sandbox.json("import", pathOf("a.reins"));
    const [own, theirs] = await Promise.all([sender.json("show", SESSION), sandbox.json("show", SESSION)]);
    expect([outline(theirs), theirs.project]).toEqual([outline(own), "/home/USER/shop"]);
    expect(await sandbox.reins(["import", pathOf("plain.reins")])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`reins prune --session ${SESSION}`),
    });
    await sandbox.json("prune", "--session", SESSION, "--yes");
    await sandbox.json("import", pathOf("plain.reins"));
    expect(await sandbox.json("sessions")).toMatchObject([{ project: own.project, usage: own.usage }]);
  });

  test("never changes a session that was recorded here", async () => {
    const before = storedEvidence(sender).length;
    expect((await sender.reins(["import", "a.reins"])).stderr).toContain("was recorded here and stays as it is");
    expect(storedEvidence(sender)).toHaveLength(before);
  });

  test("that cannot be read stores nothing, and the other files are still read", async ({ sandbox }) => {
    sandbox.write("shop/cut.reins", readFileSync(pathOf("a.reins")).subarray(0, 500));
    truncateSync(sandbox.write("shop/huge.reins", ""), MAX_BUNDLE_BYTES + 1);
    sandbox.write("shop/log.jsonl", String(new Transcript("other").prompt("Hi")));
    const { code, stderr } = await sandbox.reins(["import", "cut.reins", "huge.reins", "log.jsonl"]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/cut\.reins: .*cut short.*\n.*huge\.reins: it is larger than a bundle may be: 256 MiB/);
    expect(storedEvidence(sandbox, "transcript").map(({ meta }) => meta.imported)).toEqual([undefined]);
  });

  const hook = { kind: "hook", harness: "claude-code", at: 0 };
  const holding = (meta, entry) => [{ meta, body: { entry, encoding: "utf8" } }];
  test.for([
    { ...hook, startedIn: "/shop" },
    { kind: "gap", cause: "unreadable", channel: "transcript", count: 1, sessions: [SESSION] },
  ])("keeps all that is known of a $kind", (meta) => {
    const bundle = writeBundle({ pieces: () => [{ meta, body: Buffer.from("{}") }], masked: () => null });
    expect([...readBundle(bundle).pieces()]).toMatchObject([{ meta }]);
  });

  test.for([
    [/not a Reins bundle/, { format: "other" }],
    [/newer Reins.*Upgrade/, { version: 99 }],
    [/damaged at pieces\.0\.meta\.at/, { pieces: holding({ ...hook, at: "noon" }, 0) }],
    [/text is missing/, { pieces: holding(hook, 0), shelf: [[0]] }],
    [
      /larger than/,
      { pieces: holding(hook, 5), shelf: ["x", ...[0, 1, 2, 3, 4].map((part) => Array(100).fill(part))] },
    ],
  ])("is refused as %s", ([reason, change]) => {
    const good = JSON.parse(gunzipSync(readFileSync(pathOf("a.reins"))));
    expect(() => readBundle(gzipSync(JSON.stringify({ ...good, ...change })))).toThrow(reason);
  });
});
