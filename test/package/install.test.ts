// Installs Reins outside the checkout and does the main job with it.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { scriptedModel } from "../support/model";
import { ROOT, Sandbox } from "../support/sandbox";
import { ANSWER, CLAUDE, FOUR_ROUNDS, fourRounds, makeShop, outline, PROMPT } from "../support/shop";
import { WALKS } from "./walks";

/** npm keeps the real environment, which says where packages come from. It never runs Reins. */
function npm(args, env = {}) {
  return execFileSync(process.execPath, [process.env.npm_execpath, ...args], {
    cwd: ROOT,
    encoding: "utf8",
    env: { ...process.env, NODE_ENV: "", ...env },
  });
}

/** Offers the checkout's SQLite binary as a download would, which saves compiling it again. */
function prebuiltSqlite(sandbox) {
  const sqlite = join(ROOT, "node_modules", "better-sqlite3");
  const { version } = require(join(sqlite, "package.json"));
  const folder = join(sandbox.root, "prebuilds");
  mkdirSync(folder);
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  execFileSync("tar", ["-czf", join(folder, name), "-C", sqlite, "build/Release/better_sqlite3.node"]);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

function install(sandbox, ...spec) {
  const prefix = join(sandbox.root, "installed here");
  npm(["install", "--global", "--prefix", prefix, "--no-audit", ...spec], prebuiltSqlite(sandbox));
  sandbox.reinsCommand = [join(prefix, "bin", "reins")];
}

async function record(sandbox) {
  makeShop(sandbox);
  const model = await closedAfter(scriptedModel(fourRounds(sandbox)));
  const { dashboard } = await sandbox.serve();
  const run = await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT], { env: { ANTHROPIC_BASE_URL: model.url } });
  expect(run.stdout).toBe(`${ANSWER}\n`);
  const session = await sandbox.onlySession();
  expect([outline(session), session.channels]).toEqual([FOUR_ROUNDS, ["wire", "otel", "hooks", "transcript"]]);
  const { page, sessions, detail } = await openPage(sandbox, dashboard);
  await sessions.click();
  await page.getByRole("button", { name: "Rounds", exact: true }).click();
  await see(detail).toContainText(ANSWER);
  await see(page.locator("body")).toHaveCSS("font-size", "13px");
  const { path } = await sandbox.json("export", session.id, "--out", "session.html");
  await page.goto(pathToFileURL(path).href);
  await see(page.getByRole("note")).toContainText("account or device id");
  await page.keyboard.press("End");
  await see(detail).toContainText(ANSWER);
}

describe.skipIf(process.platform === "win32")("from a tarball", () => {
  let sandbox: Sandbox;
  let demo: { dashboard: string };
  beforeAll(async () => {
    sandbox = new Sandbox();
    const name = npm(["pack", "--silent", "--pack-destination", sandbox.root]).trim().split("\n").at(-1);
    install(sandbox, join(sandbox.root, name));
    demo = await sandbox.demo();
  }, 900_000);
  afterAll(() => sandbox.dispose());

  test("a session is recorded, apart from the demo's", () => record(sandbox));
  for (const [name, walk] of Object.entries(WALKS)) test(name, () => walk(sandbox, demo.dashboard));
});

posixTest("from a git URL, at the last commit", async ({ sandbox }) => {
  install(sandbox, "--install-links", `git+${pathToFileURL(ROOT)}`);
  await record(sandbox);
});
