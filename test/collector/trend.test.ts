// The trend of a real repository, with sessions that were watched and sessions that were not.

import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { projectTrend } from "../../collector/actions/health/trend";
import { harnessFiles } from "../../collector/harnesses/claude-code/harness-files";
import { THIS_DISK } from "../../collector/system/disk";
import { Snapshots } from "../../collector/transcripts/snapshots";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { listSessions } from "../../db/sessions";
import { CopilotLog } from "../support/copilot";
import { logged, scratchStore } from "../support/evidence";
import { test } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";

const hour = (n) => START + n * 3_600_000;
const RULES = "# Shop\n\nBe brief.\n\n## Tests\n\nRun them.\n\n## Style\n\nUse tabs.\n";
const [LONGER, RESTYLED] = [RULES.replace("brief.", "brief.\nBe kind."), RULES.replace("tabs", "spaces")];

class Team {
  store = scratchStore();
  rounds = 0;
  repository;

  constructor(
    public sandbox,
    files = { "CLAUDE.md": RULES },
  ) {
    for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    this.repository = repositoryIn(sandbox);
    this.commit(-10, files);
  }

  commit(at, files, subject?) {
    const hash = this.repository.commit(hour(at), files, subject);
    this.date(at, Object.keys(files));
    return hash;
  }

  git(at, ...args) {
    this.repository.setTime(hour(at));
    this.repository.git(...args);
    if (args[0] !== "config") this.date(at, ["CLAUDE.md"]);
  }

  save(at, name, text) {
    this.sandbox.write(`shop/${name}`, text);
    this.date(at, [name]);
  }

  date(at, names) {
    for (const name of names) utimesSync(join(this.sandbox.project, name), hour(at) / 1000, hour(at) / 1000);
  }

  begin(at, gitBranch = "main") {
    return new Transcript(`s${at}`, { cwd: this.sandbox.project, gitBranch }, hour(at));
  }

  /** Two rounds. With `denied`, that makes 50 denials in 100 rounds. */
  turn(transcript, at, { denied = false, loads = undefined, watched = false } = {}) {
    transcript.clock = hour(at);
    transcript.prompt("Go");
    const files = [{ path: join(this.sandbox.project, "CLAUDE.md"), type: "Project", content: loads }];
    if (loads) transcript.attach({ type: "instructions", files });
    const round = ++this.rounds;
    const result = denied ? "Permission to use Bash with command rm x has been denied." : "Removed";
    transcript
      .response(round, [use("Bash", { command: "rm x" })])
      .result(`toolu_${round}_0`, result, { isError: denied });
    transcript.response(++this.rounds, [say("Done")]);
    if (watched) {
      const { project, config, home } = this.sandbox;
      const meta = { kind: "snapshot", harness: "claude-code", session: transcript.id, at: transcript.clock, home };
      storeEvidence(this.store, {
        meta,
        body: Buffer.from(JSON.stringify(harnessFiles(THIS_DISK, project, [], config))),
      });
    }
    return transcript;
  }

  keep(transcript) {
    storeEvidence(this.store, logged(transcript));
  }

  session(at, { branch = "main", ...how } = {}) {
    this.keep(this.turn(this.begin(at, branch), at, how));
  }

  load() {
    catchUp(this.store);
    new Snapshots(this.store).takeOfPastSessions(listSessions(this.store, 100));
    catchUp(this.store);
    return projectTrend(this.store, this.sandbox.project.replaceAll("\\", "/"));
  }

  /** Each side as its sessions, and its denials in 100 rounds. */
  changes() {
    const side = ({ denials }) => denials && [denials.samples, denials.value];
    return this.load().trend.changes.map((one) => ({ ...one, before: side(one.before), after: side(one.after) }));
  }
}

test("each commit is a change with its own diff, also where no session came between", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1);
  const first = team.commit(2, { "CLAUDE.md": LONGER, "a.js": "1" }, "Ask for kindness");
  team.commit(3, { "a.js": "2" });
  const second = team.commit(4, { ".claude/rules/api.md": "Validate input.\n" });
  team.session(5, { denied: true });
  const changes = team.changes();
  const sides = { before: [1, 0], after: [1, 50] };
  expect(changes).toMatchObject([
    { commit: first, subject: "Ask for kindness", at: hour(2), title: "CLAUDE.md edited", ...sides },
    { commit: second, title: "api.md added", ...sides },
  ]);
  expect(changes.map(({ alongWith }) => alongWith)).toEqual([[changes[1].id], [changes[0].id]]);
  expect(team.load().textsOf(changes[0])).toEqual([{ name: "CLAUDE.md", before: RULES, after: LONGER }]);
});

test.for([{ watched: false }, { watched: true }])(
  "work on a branch that lacks a commit counts before it, and the merge is no change: %j",
  ({ watched }, { sandbox }) => {
    const team = new Team(sandbox, { "CLAUDE.md": RULES, "a.js": "0" });
    team.git(0, "branch", "old");
    team.session(1, { watched });
    const commit = team.commit(2, { "CLAUDE.md": LONGER });
    for (const at of [3, 7]) {
      team.session(at, { watched, denied: true });
      team.git(at + 1, "checkout", "old");
      team.commit(at + 1, { "a.js": `${at}` });
      team.session(at + 2, { watched, branch: "old" });
      team.git(at + 3, "checkout", "main");
    }
    team.git(11, "checkout", "old");
    team.git(11, "merge", "main");
    team.session(12, { watched, branch: "old", denied: true });
    expect(team.changes()).toMatchObject([{ commit, before: [3, 0], after: [3, 50] }]);
  },
);

test("a merge of two edits to one file has both", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1);
  team.git(2, "checkout", "-b", "style");
  const style = team.commit(2, { "CLAUDE.md": RESTYLED });
  team.git(3, "checkout", "main");
  const kind = team.commit(3, { "CLAUDE.md": LONGER });
  team.session(4);
  team.git(5, "merge", "style");
  team.session(6, { denied: true });
  expect(team.changes()).toMatchObject([
    { commit: style, before: [1, 0], after: [1, 50], alongWith: [] },
    { commit: kind, after: [2, 25] },
  ]);
});

test("an edit that is squashed onto a file that has moved on is one change, under the commit that stays", ({
  sandbox,
}) => {
  const team = new Team(sandbox);
  team.session(1);
  team.git(2, "checkout", "-b", "style");
  team.commit(2, { "CLAUDE.md": RESTYLED });
  team.session(3, { branch: "style", denied: true });
  team.git(4, "checkout", "main");
  const kind = team.commit(4, { "CLAUDE.md": LONGER });
  team.git(5, "merge", "--squash", "style");
  const squashed = team.commit(5, {}, "Use spaces (#7)");
  team.session(6);
  expect(team.changes()).toMatchObject([
    { commit: squashed, subject: "Use spaces (#7)", at: hour(2), before: [1, 0], after: [1, 50] },
    { commit: kind, before: [1, 50], after: [1, 0] },
  ]);
});

test("an edit that was watched and then committed is one change, whatever its line endings", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1, { watched: true });
  team.save(2, "CLAUDE.md", LONGER.replaceAll("\n", "\r\n"));
  team.session(3, { watched: true, denied: true });
  const commit = team.commit(4, { "CLAUDE.md": LONGER });
  team.session(5, { watched: true, denied: true });
  expect(team.changes()).toMatchObject([{ commit, at: hour(2), before: [1, 0], after: [2, 50] }]);
});

test("a revert is a change of its own, and so is making the edit again", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1);
  const commits = [LONGER, RULES, LONGER].map((text, index) => {
    team.session(3 + 2 * index, { denied: text === LONGER });
    return team.commit(2 + 2 * index, { "CLAUDE.md": text });
  });
  expect(team.changes()).toMatchObject([
    { commit: commits[0], before: [1, 0], after: [1, 50] },
    { commit: commits[1], before: [1, 50], after: [1, 0] },
    { commit: commits[2], before: [1, 0], after: [1, 50] },
  ]);
});

test("a running session has new settings at once, and new instructions when it reads them again", ({ sandbox }) => {
  const team = new Team(sandbox, { "CLAUDE.md": RULES, ".claude/settings.json": "{}" });
  const session = team.turn(team.begin(1), 1, { watched: true, loads: RULES });
  team.save(2, "CLAUDE.md", LONGER);
  team.turn(session, 3, { watched: true });
  team.save(4, ".claude/settings.json", '{"model": "opus"}');
  team.turn(session, 5, { watched: true, denied: true });
  team.keep(team.turn(session, 6, { watched: true, loads: LONGER }));
  expect(team.changes()).toMatchObject([
    { title: "CLAUDE.md edited", at: hour(2), before: [1, 50], after: [1, 0] },
    { title: "settings.json edited", at: hour(4), before: [1, 0], after: [1, 25] },
  ]);
  expect(team.load().trend.points.map(({ figures }) => figures.denials.value)).toEqual([0, 50, 0]);
});

test("an older transcript gets new instructions after a compaction or a resumption, and not after a mere pause", ({
  sandbox,
}) => {
  const team = new Team(sandbox);
  const [compacted, resumed, updated, paused] = [1, 1.01, 1.02, 1.03].map((at) => team.turn(team.begin(at), at));
  team.commit(1.1, { "CLAUDE.md": LONGER });
  team
    .turn(compacted, 1.2)
    .add({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } });
  team.keep(team.turn(compacted, 1.3, { denied: true }));
  resumed.clock = hour(1.2);
  const data = { type: "hook_progress", hookEvent: "SessionStart", hookName: "SessionStart:resume", command: "true" };
  resumed.add({ type: "progress", data, toolUseID: "start", parentToolUseID: "start" });
  team.keep(team.turn(resumed, 1.21, { denied: true }));
  updated.common.version = "2.1.1";
  team.keep(team.turn(updated, 1.22, { denied: true }));
  team.keep(team.turn(paused, 9));
  expect(team.changes()).toMatchObject([{ before: [4, 0], after: [3, 50] }]);
});

test("the latest commits since the last session are marked, with no work after them", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1, { denied: true });
  const commits = [2, 3, 4, 5, 6, 7].map((at) => team.commit(at, { "CLAUDE.md": `${RULES}Rule ${at}.\n` }));
  expect(team.changes()).toMatchObject(
    commits.slice(1).map((commit) => ({ commit, before: [1, 50], after: undefined })),
  );
  expect(team.load().trend.window.to).toBeLessThan(hour(2));
});

test("another agent's sessions, whose logs hold no instructions, count by when they were started or resumed", ({
  sandbox,
}) => {
  const team = new Team(sandbox, { "AGENTS.md": RULES });
  for (const at of [1, 3, 4]) {
    const log = new CopilotLog(`other-${at}`).prompt("Go").response("Done");
    log.rows[0].data.context.cwd = sandbox.project;
    for (const [index, row] of log.rows.entries()) row.timestamp = new Date(hour(at) + index * 1000).toISOString();
    const resumed = { timestamp: new Date(hour(at + 5)).toISOString() };
    if (at === 1) log.event("user.message", { content: "Go on" }, resumed).response("Done", [], {}, resumed);
    team.keep(log);
  }
  const commit = team.commit(2, { "AGENTS.md": LONGER });
  expect(team.changes()).toMatchObject([{ commit, title: "AGENTS.md edited", before: [1, 0], after: [3, 0] }]);
});

/** A Codex session. Each turn is its hour, and the instructions if they were sent with it. */
function keepRollout(team, turns) {
  const { project } = team.sandbox;
  const id = `019d0000-000${turns[0][0]}-7000-8000-000000000000`;
  const message = (role, text) => ["response_item", { type: "message", role, content: [{ type: "input_text", text }] }];
  const rows = turns.flatMap(([at, text], turn) => {
    const [usage, total] = [1, turn + 1].map((times) => ({ input_tokens: 900 * times, output_tokens: 5 * times }));
    return [
      ...(turn === 0 ? [["session_meta", { id, cwd: project, originator: "codex-tui" }]] : []),
      ...(text
        ? [message("user", `# AGENTS.md instructions for ${project}\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>`)]
        : []),
      message("user", "Go"),
      ["event_msg", { type: "user_message", message: "Go" }],
      message("assistant", "Done"),
      ["event_msg", { type: "token_count", info: { last_token_usage: usage, total_token_usage: total } }],
    ].map(([type, payload], row) => JSON.stringify({ timestamp: new Date(hour(at) + row), type, payload }));
  });
  storeEvidence(team.store, logged(rows.join("\n"), `/logs/rollout-2026-03-09T12-00-00-${id}.jsonl`));
}

test("the instructions that a log holds decide its side, though the commit is older", ({ sandbox }) => {
  const team = new Team(sandbox, { "AGENTS.md": RULES });
  const commit = team.commit(2, { "AGENTS.md": LONGER });
  for (const turn of [
    [1, RULES],
    [3, RULES],
    [4, LONGER],
  ])
    keepRollout(team, [turn]);
  expect(team.changes()).toMatchObject([{ commit, before: [2, 0], after: [1, 0] }]);
});

test("so they do where a session gets them some turns after they changed", ({ sandbox }) => {
  const team = new Team(sandbox, { "AGENTS.md": RULES });
  team.commit(1.1, { "AGENTS.md": LONGER });
  keepRollout(team, [[1, RULES], [1.2], [1.3, LONGER]]);
  expect(team.changes()).toMatchObject([{ before: [1, 0], after: [1, 0] }]);
});

test("what comes from git is masked, no program of the repository runs, and a branch that no session saw is left out", ({
  sandbox,
}) => {
  const team = new Team(sandbox);
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  team.session(1);
  team.commit(2, { "CLAUDE.md": `${RULES}Use ${token}\n`, ".gitattributes": "* diff=own" }, `Add ${token}`);
  team.git(3, "checkout", "-b", "unseen");
  team.commit(3, { "CLAUDE.md": RESTYLED });
  team.git(3, "checkout", "main");
  team.session(4);
  for (const key of ["diff.own.textconv", "diff.external", "core.fsmonitor"]) team.git(5, "config", key, "touch ran");
  const { trend, textsOf } = team.load();
  expect(trend.changes).toHaveLength(1);
  const shown = JSON.stringify([trend, textsOf(trend.changes[0])]);
  expect(shown).toMatch(/"subject":"Add .*Use /);
  expect(shown).not.toContain(token.slice(4, 30));
  expect(existsSync(join(sandbox.project, "ran"))).toBe(false);
});

test("with the repository gone, the watched edits remain", ({ sandbox }) => {
  const team = new Team(sandbox);
  team.session(1, { watched: true });
  team.save(2, "CLAUDE.md", LONGER);
  team.session(3, { watched: true });
  rmSync(join(sandbox.project, ".git"), { recursive: true });
  expect(team.changes()).toMatchObject([{ title: "CLAUDE.md edited", commit: undefined }]);
});
