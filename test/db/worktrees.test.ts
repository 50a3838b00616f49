import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { coveringFolder } from "../../db/exclusions/project-folders";
import { checkoutsOf } from "../../db/exclusions/repository";
import { posixTest, test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";
import { watchFor } from "../support/remains";

/** `clients/acme` with a worktree beside it, one far away and one of Claude Code's, and an unrelated repository. */
function layout(sandbox) {
  const at = (path) => join(sandbox.root, path);
  const settings = ["user.name=a", "user.email=a@example.test", "protocol.file.allow=always"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (folder, ...args) =>
    execFileSync("git", [...settings, ...args], { cwd: at(folder), env: sandbox.env, stdio: "pipe" });
  const init = (folder, ...flags) => {
    for (const name of ["api", "web"]) sandbox.write(`${folder}/${name}/file`, name);
    git(folder, "init", ...flags);
    git(folder, "add", ".");
    git(folder, "commit", "-m", "Start");
  };
  const addWorktree = (repository, path) => git(repository, "worktree", "add", "--detach", at(path));
  init("clients/acme");
  init("other");
  for (const path of ["clients/beside", "far/away", "clients/acme/.claude/worktrees/a"])
    addWorktree("clients/acme", path);
  addWorktree("other", "far/other");
  const covered = (folder, ...projects) =>
    projects.filter((project) => coveringFolder(sandbox.data, [at(folder)], at(project)));
  return { at, git, init, addWorktree, covered };
}

const OWN = ["clients/acme", "clients/beside", "far/away", "clients/acme/.claude/worktrees/a"];
const APIS = OWN.map((root) => `${root}/api`);
const ALL = [...OWN, ...APIS, "far/away/web", "far", "other", "far/other", "far/other/api"];

test("a folder belongs to the main checkout of its repository", ({ sandbox }) => {
  const { at } = layout(sandbox);
  expect(APIS.map((path) => checkoutsOf(sandbox.data, at(path))[0])).toEqual(
    OWN.map((root, index) => ({ root: at(root), repository: at("clients/acme"), isWorktree: index > 0 })),
  );
  expect(checkoutsOf(sandbox.data, at("far"))).toEqual([]);
});

test("a repository, a folder above it, a folder in it and one worktree each cover what they should", ({ sandbox }) => {
  const { covered } = layout(sandbox);
  expect(covered("clients/acme", ...ALL)).toEqual([...OWN, ...APIS, "far/away/web"]);
  expect(covered("clients", ...ALL)).toEqual([...OWN, ...APIS, "far/away/web"]);
  expect(covered("clients/acme/api", ...ALL)).toEqual(APIS);
  expect(covered("far/away", ...ALL)).toEqual(["far/away", "far/away/api", "far/away/web"]);
  expect(covered("far/away/api", ...ALL)).toEqual(["far/away/api"]);
});

posixTest("so do bare repositories, separate git folders, submodules and links", ({ sandbox }) => {
  const { at, git, init, addWorktree, covered } = layout(sandbox);
  git(".", "clone", "--bare", "other", "bare.git");
  addWorktree("bare.git", "far/of-bare");
  init("split", "--separate-git-dir", at("split-git"));
  addWorktree("split", "far/of-split");
  git("far/away", "submodule", "add", at("other"), "module");
  addWorktree("far/away/module", "far/of-module");
  symlinkSync(at("far/away"), at("link"));
  const all = ["far/of-bare", "far/of-split/api", "far/away/module", "far/of-module", "link/api"];
  expect(covered("bare.git", ...all)).toEqual(["far/of-bare"]);
  expect(covered("split/api", ...all)).toEqual(["far/of-split/api"]);
  expect(covered("clients/acme", ...all)).toEqual(["far/away/module", "far/of-module", "link/api"]);
  expect(covered("other", ...all)).toEqual([]);
});

test.for(["clients", "clients/acme", "clients/acme/api"])(
  "%s covers worktrees deleted unseen",
  (folder, { sandbox }) => {
    const { at, git, covered } = layout(sandbox);
    for (const path of ["far/away", "far/other"]) rmSync(at(path), { recursive: true });
    git("clients/acme", "worktree", "remove", ".claude/worktrees/a");
    expect(covered(folder, ...APIS, "far/other/api")).toEqual(APIS);
  },
);

test("a worktree's path that is put to another use is judged as it is now", ({ sandbox }) => {
  const { at, git, covered } = layout(sandbox);
  expect(covered("clients/acme", "far/away")).toHaveLength(1);
  git("clients/acme", "worktree", "remove", at("far/away"));
  mkdirSync(at("far/away"));
  expect(covered("clients/acme", "far/away")).toHaveLength(1);
  sandbox.write("far/away/notes.txt", "Mine");
  expect(covered("clients/acme", "far/away")).toEqual([]);
});

function logsIn(sandbox, projects) {
  for (const [round, path] of projects.entries()) {
    const { transcript } = fourChannels(`s${round}`, "Hi", { cwd: join(sandbox.root, path), round });
    sandbox.write(`logs/s${round}.jsonl`, String(transcript));
  }
  return join(sandbox.root, "logs");
}

test("a worktree in which a run was not recorded stays excluded after git has forgotten it", async ({ sandbox }) => {
  const { at, git } = layout(sandbox);
  sandbox.write("data/config.json", { exclude: [at("clients")] });
  sandbox.project = at("far/away");
  expect((await sandbox.reins(["run", "--", process.execPath, "-p", "1"])).stderr).toContain("Not recording");
  sandbox.project = at("other");
  git("clients/acme", "worktree", "remove", at("far/away"));
  expect(await sandbox.json("import", logsIn(sandbox, ["far/away", "far/other"]))).toMatchObject({ withheld: 1 });
  expect(await sandbox.json("sessions")).toMatchObject([{ project: at("far/other") }]);
  expect(watchFor(sandbox.data, "acme", "far/away")()).toEqual([]);
});

test("a prune of a repository takes the sessions of its worktrees, also of removed ones", async ({ sandbox }) => {
  const { at, git } = layout(sandbox);
  await sandbox.json("import", logsIn(sandbox, [...APIS, "far/other"]));
  git("clients/acme", "worktree", "remove", at("far/away"));
  const one = await sandbox.json("prune", "--project", at("clients/beside"), "--dry-run");
  expect(one.sessions).toMatchObject([{ id: "s1" }]);
  await sandbox.json("prune", "--project", at("clients/acme"), "--yes");
  expect(await sandbox.json("sessions")).toMatchObject([{ project: at("far/other") }]);
  expect(watchFor(sandbox.data, "acme", "far/away")()).toEqual([]);
});
