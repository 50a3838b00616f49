import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { readBlobs } from "../../../collector/git/blobs";
import { Heads } from "../../../collector/git/heads";
import { historyOf } from "../../../collector/git/history";
import { posixTest, test } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { START } from "../../support/transcript";

const day = (count) => START + count * 24 * 3_600_000;

function textAt(history, hash, path) {
  const blob = history.treeOf(hash)?.(path)?.blob;
  return blob && readBlobs(history.repository, [blob], 1000).get(blob);
}

/** A branch that changes the rules is merged and deleted. */
function withMergedBranch(sandbox) {
  const repository = repositoryIn(sandbox);
  const { git, commit, setTime } = repository;
  const old = commit(day(-400), { "规则 a.md": "old", "gone.md": "gone" });
  const first = commit(day(0), { "gone.md": null });
  git("checkout", "-b", "topic");
  const onTopic = commit(day(1), { "规则 a.md": "new" });
  git("checkout", "main");
  const onMain = commit(day(2), { other: "x" });
  setTime(day(3));
  git("merge", "--no-ff", "topic");
  git("branch", "-d", "topic");
  return { ...repository, old, first, onTopic, onMain, merge: git("rev-parse", "HEAD") };
}

test("each commit has its files, also those from before what was read", ({ sandbox }) => {
  const { root, old, first, onTopic, onMain, merge } = withMergedBranch(sandbox);
  const history = historyOf(root, day(0));
  const texts = (path) => [old, first, onTopic, onMain, merge].map((hash) => textAt(history, hash, path));
  expect(history.commits.has(old)).toBe(false);
  expect(texts("规则 a.md")).toEqual(["old", "old", "new", "old", "new"]);
  expect(texts("gone.md")).toEqual(["gone", undefined, undefined, undefined, undefined]);
  expect(history.authorOf(history.treeOf(merge)("规则 a.md"))).toBe(onTopic);
});

test.for([true, false])("a branch's commit at a time is found, with the reflog: %s", (isHere, { sandbox }) => {
  const { root, old, first, onTopic, onMain, merge } = withMergedBranch(sandbox);
  const heads = new Heads(historyOf(root, day(-1)));
  const on = (branch, count, later = []) =>
    heads.at({ at: day(count), since: day(count), branch, earlier: [], later, isHere });
  expect([-1, 1.5, 2.5, 4].map((count) => on("main", count))).toEqual([old, first, onMain, merge]);
  expect([0.5, 2.5].map((count) => on("topic", count))).toEqual([first, onTopic]);
  expect([on("unknown", 2.5), on("unknown", 2.5, [onTopic.slice(0, 7)])]).toEqual([onMain, onTopic]);
});

test("a commit that was pulled later than it was made counts from the pull", ({ sandbox }) => {
  const team = repositoryIn(sandbox, join(sandbox.root, "team"));
  const { root, git, setTime } = repositoryIn(sandbox);
  const first = team.commit(day(0), { a: "1" });
  setTime(day(0));
  git("pull", team.root, "main");
  const second = team.commit(day(1), { a: "2" });
  setTime(day(5));
  git("pull", team.root, "main");
  const heads = new Heads(historyOf(root, day(0)));
  const on = (count) => heads.at({ at: day(count), branch: "main", earlier: [], later: [], isHere: true });
  expect([on(-1), on(3), on(6)]).toEqual([undefined, first, second]);
});

test("no repository and a shallow clone give less", ({ sandbox }) => {
  expect(historyOf(sandbox.home, 0)).toBeUndefined();
  const { root, git, merge } = withMergedBranch(sandbox);
  git("clone", "--depth=1", pathToFileURL(root).href, "../shallow");
  const history = historyOf(join(sandbox.root, "shallow"), 0);
  const on = (count) =>
    new Heads(history).at({ at: day(count), branch: "main", earlier: [], later: [], isHere: false });
  expect([on(2), on(4), textAt(history, merge, "规则 a.md")]).toEqual([undefined, merge, "new"]);
});

posixTest("no program that a repository names is run, and a partial clone fetches nothing", ({ sandbox }) => {
  const { root, git, commit } = repositoryIn(sandbox);
  const hash = commit(day(0), { ".gitattributes": "* diff=x filter=x", "a.md": "text" });
  const program = sandbox.write("program", `#!/bin/sh\ntouch ${sandbox.root}/ran\n`, 0o755);
  git("config", "uploadpack.allowFilter", "true");
  git("clone", "--filter=blob:none", "--no-checkout", pathToFileURL(root).href, "../partial");
  git("-C", "../partial", "config", "remote.origin.uploadpack", program);
  const names = ["core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.smudge", "gpg.program"];
  for (const name of names) git("config", name, program);
  git("config", "log.showSignature", "true");
  const history = historyOf(root, 0);
  expect(new Heads(history).at({ at: day(1), branch: "main", earlier: [], later: [], isHere: true })).toBe(hash);
  expect(textAt(history, hash, "a.md")).toBe("text");
  expect(textAt(historyOf(join(sandbox.root, "partial"), 0), hash, "a.md")).toBeUndefined();
  expect(existsSync(join(sandbox.root, "ran"))).toBe(false);
});

test("a work tree stays on the commit that it reported or made, though its branch was pulled or rebased later", ({
  sandbox,
}) => {
  const { root, git, commit, setTime } = repositoryIn(sandbox);
  const base = commit(day(0), { "a.txt": "1" });
  const pushed = commit(day(1), { "b.txt": "1" });
  git("switch", "-c", "topic", base);
  const made = commit(day(2), { "c.txt": "1" });
  setTime(day(4));
  git("rebase", "main");
  const heads = new Heads(historyOf(root, day(0)));
  const on = (branch, clues) =>
    heads.at({ at: day(3), since: day(2), branch, earlier: [], later: [], isHere: false, ...clues });
  expect([on("main"), on("main", { head: base }), on("topic"), on("topic", { earlier: [made] })]).toEqual([
    pushed,
    base,
    pushed,
    made,
  ]);
});
