import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { Snapshots } from "../../../collector/transcripts/snapshots";
import { parseQuery } from "../../../core/analysis/why/query";
import { snapshotsOf } from "../../../core/model/snapshots";
import { catchUp, indexSteps } from "../../../db/derive";
import { storeEvidence } from "../../../db/evidence";
import { factLoader, sessionFacts } from "../../../db/evidence/facts";
import { askWhy } from "../../../db/queries/search";
import { listSessions, loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { logged, scratchStore } from "../../support/evidence";
import { posixTest, test } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { say, use } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const HOUR = 3_600_000;
const hour = (count) => START + count * HOUR;

function setUp(sandbox) {
  const store = scratchStore();
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  let rounds = 0;
  const answer = (log, block = say("Done.")) => {
    log.response(++rounds, [block.type === "tool_use" ? { ...block, id: `call-${rounds}` } : block]);
    log.rows.at(-1).message.usage.input_tokens = 5000;
    return log;
  };
  const call = (log, tool, input, result = "ok", fields = {}) =>
    answer(log, use(tool, input)).result(`call-${rounds}`, result, fields);
  const start = (id, at, common = {}) =>
    new Transcript(id, { cwd: sandbox.project, gitBranch: "main", ...common }, hour(at)).prompt("Go on");
  const keep = (...logs) => {
    for (const log of logs) storeEvidence(store, logged(log));
    catchUp(store);
    new Snapshots(store).takeOfPastSessions(listSessions(store, -1));
    catchUp(store);
  };
  const short = (path) => path.slice(sandbox.project.length + 1).replaceAll("\\", "/");
  const saw = (id, index = -1) => {
    const contexts = loadContexts(store, id);
    const { pieces } = contexts.of(contexts.session.rounds.at(index));
    return pieces.flatMap(({ source, text }) =>
      source.kind === "instructions" ? `${short(source.path)}: ${text.trim()}` : [],
    );
  };
  const why = (words, session?) => {
    Array.from(indexSteps(store));
    return askWhy(store, parseQuery(words), { session, limit: 10 });
  };
  const snapshots = (id) => snapshotsOf(sessionFacts(store, id), factLoader(store));
  return { ...repositoryIn(sandbox), store, answer, call, start, keep, saw, why, snapshots };
}

test("a line is named for the sessions that had it, at its place then, and for none before", ({ sandbox }) => {
  const { commit, start, answer, keep, why } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "# Shop\n" });
  const added = commit(hour(2), { "CLAUDE.md": "\ufeff# Shop\r\n\r\n金额以分为单位。\r\n" });
  commit(hour(3), { "a.txt": "other work" });
  commit(hour(5), {
    "CLAUDE.md": "# Shop\n\nMore.\n\n金额以分为单位。\n",
    ".claude/rules/late.md": "Never round prices.\n",
  });
  keep(answer(start("before", 1)), answer(start("after", 4)));

  const source = {
    kind: "instructions",
    path: join(sandbox.project, "CLAUDE.md"),
    line: 3,
    lineIn: "git",
    commit: added,
  };
  expect(why("金额以分为单位")).toMatchObject({
    hits: [{ session: "after", certainty: "inferred", source }],
    notSent: [],
  });
  expect(why("Never round prices")).toMatchObject({ hits: [], notSent: [] });
});

test("a session is placed by its branch, by the commits that it made, or on the main branch as it began", ({
  sandbox,
}) => {
  const { git, commit, start, answer, call, keep, saw, snapshots } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "On main." });
  git("switch", "-c", "topic");
  commit(hour(1), { "CLAUDE.md": "On topic." });
  const made = commit(hour(4), { "a.txt": "1" }, "Add a");
  git("switch", "main");
  commit(hour(5), { "CLAUDE.md": "Later on main." });
  const renamed = start("renamed", 3, { gitBranch: "old-name" });
  call(renamed, "Bash", { command: "git commit -m 'Add a'" }, `[old-name ${made.slice(0, 7)}] Add a\n 1 file changed`);
  const lost = answer(start("lost", 3, { gitBranch: "squashed" }));
  lost.clock = hour(6);
  keep(
    answer(start("topic", 2, { gitBranch: "topic" })),
    answer(start("main", 2)),
    renamed,
    answer(lost.prompt("More")),
  );

  expect(["topic", "main", "renamed", "lost"].flatMap((id) => saw(id))).toEqual(
    ["On topic.", "On main.", "On topic.", "On main."].map((text) => `CLAUDE.md: ${text}`),
  );
  expect(snapshots("lost")).toHaveLength(1);
});

test("its own edits count from when they were made, and reach the model when the client reads them again", ({
  sandbox,
}) => {
  const { commit, start, answer, call, keep, saw, snapshots, store } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "Use npm.\n", ".claude/settings.json": { permissions: { deny: ["Bash(rm:*)"] } } });
  commit(hour(9), { ".claude/settings.json": { permissions: { deny: ["Bash(curl:*)", "Bash(rm -r:*)"] } } });
  const file_path = join(sandbox.project, "CLAUDE.md");
  const log = start("edits", 1);
  call(log, "Bash", { command: "rm -r x" }, "Permission to use Bash with command rm -r x has been denied.", {
    isError: true,
  });
  call(log, "Edit", { file_path, old_string: "npm", new_string: "yarn" }, "No such text.", { isError: true });
  call(log, "Edit", { file_path, old_string: "npm", new_string: "pnpm $&" });
  answer(log).add({
    type: "system",
    subtype: "compact_boundary",
    parentUuid: null,
    compactMetadata: { trigger: "manual" },
  });
  keep(answer(log.prompt("Summary", { isCompactSummary: true }).prompt("Again")));

  const texts = snapshots("edits").map(({ files }) => files.find(({ path }) => path === file_path).text);
  expect(texts).toEqual(["Use npm.\n", "Use pnpm $&.\n"]);
  expect([saw("edits", -2), saw("edits", -1)]).toEqual([["CLAUDE.md: Use npm."], ["CLAUDE.md: Use pnpm $&."]]);
  const { decision } = loadSession(store, "edits").rounds[0].toolCalls[0];
  expect(decision).toMatchObject({ rule: "Bash(rm:*)", source: { line: 4, lineIn: "git" } });
  expect(decision.doubt).toBeUndefined();
});

posixTest(
  "a round has the files that the client loads: by any case, by links and imports, and with a read",
  ({ sandbox }) => {
    const { commit, start, answer, call, keep, saw, store } = setUp(sandbox);
    symlinkSync("AGENTS.md", join(sandbox.project, "CLAUDE.md"));
    commit(hour(0), {
      "AGENTS.md": "See @docs/a.md",
      "docs/a.md": "Imported.",
      "docs/AGENTS.md": "Not for this client.",
      ".claude/claude.md": "Lower case.",
      ".claude/rules/all.md": "For all.",
      ".claude/rules/sql.md": "---\npaths: ['**/*.sql']\n---\nFor SQL.",
      "db/CLAUDE.md": "Nested.",
      "web/CLAUDE.md": "Never read.",
    });
    rmSync(join(sandbox.project, ".git", "logs"), { recursive: true });
    keep(answer(call(start("loads", 1), "Read", { file_path: join(sandbox.project, "db", "a.sql") })));

    const atStart = [
      "CLAUDE.md: See @docs/a.md",
      "docs/a.md: Imported.",
      ".claude/claude.md: Lower case.",
      ".claude/rules/all.md: For all.",
    ];
    expect(saw("loads", 0)).toEqual(atStart);
    expect(saw("loads", 1)).toEqual([...atStart, "db/CLAUDE.md: Nested.", ".claude/rules/sql.md: For SQL."]);
    expect(loadSession(store, "loads").rounds[0].window.instructions).toBeGreaterThan(5);
  },
);

test("a request that is too small to have held them has none", ({ sandbox }) => {
  const { commit, start, answer, keep, saw } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "A long rule.\n".repeat(5000) });
  keep(answer(start("bare", 1)));
  expect(saw("bare")).toEqual([]);
});

test("a file that has not changed since is surer than git, and what git never had stays a later copy", ({
  sandbox,
}) => {
  const { commit, start, answer, keep, why } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "Committed rule." });
  utimesSync(sandbox.write("shop/CLAUDE.md", "Committed rule.\nUncommitted rule."), hour(1) / 1000, hour(1) / 1000);
  sandbox.write("shop/CLAUDE.local.md", "A private rule.");
  keep(answer(start("early", 0.5)), answer(start("late", 2)));

  expect(why("Uncommitted rule").hits.map(({ session, source }) => [session, source.line, source.lineIn])).toEqual([
    ["late", 2, undefined],
  ]);
  expect(why("A private rule", "late")).toMatchObject({ hits: [], notSent: [{ lineIn: "later_copy" }] });
});

test("a session that was stored with later copies gets git's files afterwards, once, and a watched one gets none", ({
  sandbox,
}) => {
  const { commit, start, answer, store, why, saw, snapshots } = setUp(sandbox);
  commit(hour(0), { "CLAUDE.md": "The old rule." });
  commit(hour(5), { "CLAUDE.md": "The new rule." });
  const path = join(sandbox.project, "CLAUDE.md");
  for (const [session, at, text] of [
    ["stored", hour(6), "The new rule."],
    ["watched", hour(1) + 2000, "As it was."],
  ]) {
    storeEvidence(store, logged(answer(start(session, 1))));
    const body = Buffer.from(
      JSON.stringify([{ path, role: "instructions", scope: "project", text, modifiedAt: at - HOUR }]),
    );
    storeEvidence(store, { meta: { kind: "snapshot", harness: "claude-code", session, at }, body });
  }
  catchUp(store);
  expect(why("The new rule").notSent).toHaveLength(1);
  const recall = () => {
    const { length } = [...new Snapshots(store).takeOfUnwatchedSessions()];
    catchUp(store);
    return length;
  };

  expect([recall(), recall()]).toEqual([1, 0]);
  expect(why("The new rule")).toMatchObject({ hits: [], notSent: [] });
  expect([saw("stored"), saw("watched")]).toEqual([["CLAUDE.md: The old rule."], ["CLAUDE.md: As it was."]]);
  expect(snapshots("watched")).toHaveLength(1);
});

test("with no git, or before the first commit, a session gets today's files as later copies", ({ sandbox }) => {
  const { commit, start, answer, keep, why } = setUp(sandbox);
  commit(hour(2), { "CLAUDE.md": "Count in cents." });
  keep(answer(start("early", 1)));
  sandbox.write("shop/a.txt", "");
  vi.stubEnv("PATH", sandbox.root);
  keep(answer(start("gitless", 3)));
  for (const id of ["early", "gitless"])
    expect(why("Count in cents", id)).toMatchObject({ hits: [], notSent: [{ lineIn: "later_copy" }] });
});
