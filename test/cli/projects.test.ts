// One repository is one project, wherever its sessions ran.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { sessionListing } from "../../db/queries/session-list";
import { listSessions } from "../../db/sessions";
import { healthOfSessions } from "../../db/sessions/health";
import { keepScan, knownProjects, latestScan } from "../../db/sessions/scans";
import { openStore } from "../../db/store/open";
import { posixTest } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { bash, read, worked, write } from "../support/lessons";
import { storedText } from "../support/stored";
import { START } from "../support/transcript";

const FILES = { "src/a.ts": "a", "src/b.ts": "b", "src/c.ts": "c", "web/app/page.ts": "page", "package.json": "{}" };
const READS = ["src/a.ts", "src/b.ts", "src/c.ts"].map((name) => read(name, "text"));

function log(sandbox, folder, id, project, { calls = [], branch = "main" } = {}) {
  const transcript = worked(calls, { id, project });
  for (const row of transcript.rows) row.gitBranch = branch;
  return sandbox.write(`${folder}/${id}.jsonl`, String(transcript));
}

function rollout(sandbox, folder, id, cwd, git) {
  const timestamp = new Date(START).toISOString();
  const rows = [
    { type: "session_meta", payload: { id, cwd, cli_version: "0.100.0", originator: "codex_cli_rs", git } },
    { type: "event_msg", payload: { type: "user_message", message: "Fix it" } },
    {
      type: "response_item",
      payload: { type: "message", role: "user", content: [{ type: "input_text", text: "Fix it" }] },
    },
  ];
  return sandbox.write(
    `${folder}/${id}.jsonl`,
    rows.map((row) => `${JSON.stringify({ timestamp, ...row })}\n`).join(""),
  );
}

function inStore(sandbox, work) {
  const store = openStore(sandbox.data);
  try {
    return work(store);
  } finally {
    store.$client.close();
  }
}

const places = (sandbox) =>
  inStore(sandbox, (store) =>
    Object.fromEntries(listSessions(store).map(({ id, repository, root }) => [id, [repository, root]])),
  );

async function deriveAgain(sandbox) {
  inStore(sandbox, (store) => store.$client.exec("update counters set value = 1 where name = 'derivation'"));
  await sandbox.json("sessions");
}

posixTest("subfolders and worktrees are of their repository, also once they are deleted", async ({ sandbox }) => {
  const { root: shop, git, commit } = repositoryIn(sandbox);
  const pitfalls = "## Generated code\n- **Trigger**: path: `/web/app/page.ts`\n- **Right way**: Edit the schema.\n";
  commit(START - 60_000, { ...FILES, ".claude/pitfalls.md": pitfalls });
  const far = join(sandbox.root, "trees", "1");
  const own = join(shop, ".claude", "worktrees", "fix");
  git("worktree", "add", "-b", "far", far);
  log(sandbox, "logs", "root", shop);
  log(sandbox, "logs", "sub", join(shop, "web"), { calls: [write("app/page.ts", "new")] });
  log(sandbox, "logs", "far", join(far, "web"), { branch: "far" });
  log(sandbox, "logs", "own", own);
  const entering = worked([() => write("web/app/page.ts", "new")(own)], { id: "enters", project: shop });
  entering.rows.push({
    type: "worktree-state",
    sessionId: "enters",
    worktreeSession: { originalCwd: shop, worktreePath: own },
  });
  sandbox.write("logs/enters.jsonl", String(entering));
  await sandbox.json("import", join(sandbox.root, "logs"));
  const expected = { root: [shop, shop], sub: [shop, shop], far: [shop, far], own: [shop, own], enters: [shop, shop] };
  expect(places(sandbox)).toEqual(expected);

  const fired = (await sandbox.json("alerts")).filter(({ kind }) => kind === "known-pitfall");
  expect(fired.map(({ session }) => session.id).sort()).toEqual(["enters", "sub"]);
  inStore(sandbox, (store) => {
    const listed = (project) => sessionListing(store, { project }, 10);
    expect(listed(shop)).toMatchObject({ projects: [shop], totals: { sessions: 5, projects: 1 } });
    expect(listed(join(shop, "web")).latest.map(({ id }) => id)).toEqual(["sub"]);
    expect([shop, far, join(shop, "web")].map((folder) => healthOfSessions(store, folder, 0).length)).toEqual([
      5, 5, 2,
    ]);
  });

  for (const folder of [far, shop, join(sandbox.data, "worktrees")]) rmSync(folder, { recursive: true });
  sandbox.project = sandbox.home;
  await deriveAgain(sandbox);
  expect(places(sandbox)).toEqual(expected);

  // A subfolder's scan may quote a session that ran at that place in a worktree.
  const web = join(shop, "web");
  const findings = [{ id: "f", check: "hook-failing", severity: "error", message: "A quote", seenIn: {} }];
  const scan = { project: web, at: Date.now(), findings, ignored: [], parts: [], window: { to: Date.now() } };
  inStore(sandbox, (store) => keepScan(store, scan));
  await sandbox.json("prune", "--session", "far", "--yes");
  expect(inStore(sandbox, (store) => latestScan(store, web)).findings[0].message).toContain("has been pruned");
});

posixTest("a worktree that was deleted unseen is placed by evidence, in any order", async ({ sandbox }) => {
  const { root: shop, git, commit } = repositoryIn(sandbox);
  const head = commit(START - 60_000, FILES);
  git("remote", "add", "origin", "git@example.com:acme/shop.git");
  git("branch", "fix/tax");
  // A home folder that is kept in git is not the project of all that was in it.
  repositoryIn(sandbox, sandbox.home).commit(START - 60_000, { ".profile": "" });
  const at = (path) => join(sandbox.home, path);
  const committed = bash("git commit -m Tax", `[gone ${head.slice(0, 7)}] Tax\n 1 file changed, 1 insertion(+)`);
  const [codex, conductor, beside] = [".codex/worktrees/1a/shop", "conductor/workspaces/shop/oslo", "w/7"].map(at);
  rollout(sandbox, "gone", "by-remote", codex, { repository_url: "https://me:token@example.com/Acme/shop" });
  rollout(sandbox, "gone", "by-head", at("fork"), { commit_hash: head, repository_url: "https://example.com/me/fork" });
  rollout(sandbox, "gone", "other-remote", at("shop-2"), {
    branch: "fix/tax",
    repository_url: "https://example.com/x/shop",
  });
  log(sandbox, "gone", "by-branch", conductor, { branch: "fix/tax" });
  log(sandbox, "gone", "by-sibling", conductor, { branch: "squashed" });
  log(sandbox, "gone", "by-commit", beside, { calls: [...READS, committed] });
  log(sandbox, "gone", "in-subfolder", join(beside, "web"));
  log(sandbox, "gone", "name-alone", at("shop__worktrees/2"), { calls: READS });
  log(sandbox, "gone", "branch-alone", at("blog"), { branch: "fix/tax" });
  log(sandbox, "here", "here", shop);
  const unplaced = [null, undefined];
  for (const order of [
    ["gone", "here"],
    ["here", "gone"],
  ]) {
    rmSync(sandbox.data, { recursive: true, force: true });
    for (const folder of order) await sandbox.json("import", join(sandbox.root, folder));
    expect(places(sandbox)).toEqual({
      here: [shop, shop],
      "by-remote": [shop, codex],
      "by-head": [shop, at("fork")],
      "by-branch": [shop, conductor],
      "by-sibling": [shop, conductor],
      "by-commit": [shop, beside],
      "in-subfolder": [shop, beside],
      "other-remote": unplaced,
      "name-alone": unplaced,
      "branch-alone": unplaced,
    });
  }

  await sandbox.json("prune", "--project", shop, "--yes");
  expect(Object.keys(places(sandbox)).sort()).toEqual(["branch-alone", "name-alone", "other-remote"]);
  expect(inStore(sandbox, (store) => store.$client.prepare("select count(*) from checkouts").pluck().get())).toBe(3);
  sandbox.write("data/config.json", { exclude: [shop] });
  const later = rollout(sandbox, "later", "later", codex, { repository_url: "https://example.com/acme/shop.git" });
  await sandbox.reins(["import", later]);
  expect(places(sandbox)).not.toHaveProperty("later");
});

posixTest("--project ties the sessions of one repository out of a mixed folder, for good", async ({ sandbox }) => {
  const { root: clone, git, commit } = repositoryIn(sandbox, join(sandbox.root, "clone"));
  commit(START - 60_000, FILES);
  git("remote", "add", "origin", "https://example.com/acme/shop");
  const logs = join(sandbox.root, "logs");
  log(sandbox, "logs", "mac", "/Users/Ann Lee/store", { calls: READS });
  log(sandbox, "logs", "chat", "/Users/Ann Lee/store/.claude/worktrees/x");
  log(sandbox, "logs", "windows", "C:\\code\\store\\web", { calls: [read("app/page.ts", "page")] });
  log(sandbox, "logs", "blog", "/Users/Ann Lee/blog", { calls: [read("posts/one.md", "text")] });
  const silent = log(sandbox, "logs", "silent", "/Users/Ann Lee/notes");
  rollout(sandbox, "logs", "other", "/home/bo/shop", { repository_url: "https://example.com/bo/other" });

  const wrong = await sandbox.reins(["import", logs, "--project", join(sandbox.root, "nowhere")]);
  expect([wrong.code, wrong.stderr]).toEqual([1, expect.stringContaining("is not a folder")]);
  await sandbox.json("import", logs);
  const { tied, problems } = await sandbox.json("import", logs, "--project", join(clone, "web"));
  expect([tied, problems]).toEqual([3, [expect.stringContaining("1 session of /Users/Ann Lee/blog")]]);
  expect(await sandbox.json("import", silent, "--project", clone)).toMatchObject({ tied: 1, problems: [] });
  const mistaken = repositoryIn(sandbox, join(sandbox.root, "mistaken"));
  mistaken.commit(START - 60_000, { "CLAUDE.md": "Words of the wrong clone." });
  await sandbox.json("import", silent, "--project", mistaken.root);
  expect(storedText(sandbox)).toContain("Words of the wrong clone.");
  await sandbox.json("import", silent, "--project", clone);
  expect(storedText(sandbox)).not.toContain("Words of the wrong clone.");
  await sandbox.json("import", logs);
  await deriveAgain(sandbox);
  expect(places(sandbox)).toEqual({
    mac: [clone, "/Users/Ann Lee/store"],
    chat: [clone, "/Users/Ann Lee/store/.claude/worktrees/x"],
    windows: [clone, "C:\\code\\store"],
    silent: [clone, "/Users/Ann Lee/notes"],
    blog: [null, undefined],
    other: [null, undefined],
  });
});

posixTest("an export does not give the clone away, and a bundle is tied only when asked", async ({ sandbox }) => {
  const { root: clone, git, commit } = repositoryIn(sandbox, join(sandbox.root, "private-client"));
  commit(START - 60_000, FILES);
  const tree = join(sandbox.root, "tree");
  git("worktree", "add", tree);
  await sandbox.json("import", log(sandbox, "logs", "session-a", tree, { calls: READS }));
  const [page, bundle] = ["page.html", "session.reins"].map((name) => join(sandbox.root, name));
  for (const path of [page, bundle]) expect((await sandbox.reins(["export", "session-a", "-o", path])).code).toBe(0);
  const [, packed] = readFileSync(page, "utf8").match(/type="application\/gzip"[^>]*>([^<]+)/);
  const data = String(gunzipSync(Buffer.from(packed, "base64")));
  expect([data.includes(tree), data.includes("private-client")]).toEqual([true, false]);

  rmSync(sandbox.data, { recursive: true });
  await sandbox.json("import", bundle);
  expect(places(sandbox)).toEqual({ "session-a": [null, undefined] });
  expect(await sandbox.json("import", bundle, "--project", clone)).toMatchObject({ tied: 1 });
  expect(places(sandbox)).toEqual({ "session-a": [clone, tree] });
  expect(inStore(sandbox, (store) => healthOfSessions(store, clone, 0))).toHaveLength(1);
});

posixTest(
  "a short task in a worktree that is gone is placed by its commit, and a scan there is no project",
  async ({ sandbox }) => {
    const { root: shop, git, commit } = repositoryIn(sandbox);
    const hash = commit(START - 60_000, FILES).slice(0, 7);
    const commits = bash("git commit -am Fix", `[fix ${hash}] Fix`);
    log(sandbox, "logs", "root", shop);
    log(sandbox, "logs", "short", "/trees/1", { calls: [READS[0], commits] });
    log(sandbox, "logs", "visitor", "/trees/2", { calls: [READS[0], read("lib/own.ts", "text"), commits] });
    await sandbox.json("import", join(sandbox.root, "logs"));
    expect(places(sandbox)).toMatchObject({ short: [shop, "/trees/1"], visitor: [null, undefined] });

    const tree = join(sandbox.root, "tree");
    git("worktree", "add", tree);
    await sandbox.json("gc", tree);
    git("worktree", "remove", tree);
    expect(inStore(sandbox, knownProjects)).toEqual([shop, "/trees/2"]);
  },
);
