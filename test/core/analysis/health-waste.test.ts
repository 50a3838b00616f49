// The sums are worked out from the list prices of Opus 4.5, in dollars a million tokens:
// input 5, output 25, cache reads 0.50, five-minute writes 6.25 and one-hour writes 10.

import { join } from "node:path";
import { describe, expect } from "vitest";
import { wasteLines } from "../../../cli/output/waste-text";
import { projectRules } from "../../../collector/actions/rules";
import { toMarkdown } from "../../../core/analysis/health/formats/markdown";
import { reportOf } from "../../../core/analysis/health/report";
import { NO_TREND } from "../../../core/analysis/health/trend/vocabulary";
import { test } from "../../support/fixtures";
import { Recording } from "../../support/recorded";

const MINUTE = 60_000;
const LONG = { long: true };

/** Gives the last response its figures, in thousands of tokens. */
function billed(session, read, write, { model = "claude-opus-4-5", long = false } = {}) {
  const { message } = session.rows.findLast(({ type }) => type === "assistant");
  const cache_creation = { ephemeral_1h_input_tokens: long ? write * 1000 : 0 };
  const cached = { cache_read_input_tokens: read * 1000, cache_creation_input_tokens: write * 1000, cache_creation };
  Object.assign(message, { model, usage: { input_tokens: 0, output_tokens: 40, ...cached } });
  return session;
}

const says = (session, ...figures) => billed(session.answer(), ...figures);
const runs = (session, ...figures) => billed(session.run(`echo ${session.round}`), ...figures);

function after(minutes, session) {
  session.clock += minutes * MINUTE;
  return session;
}

const pauses = (minutes) => (session) => says(after(minutes, says(session, 0, 90)).prompt("More"), 0, 90);

const goesOn = (rounds, options?) => (session) => {
  runs(runs(session, 0, 10, options), 10, 150, options);
  for (let round = 1; round < rounds; round++) runs(session, 160, 0, options);
  return session;
};

describe("cache-miss", () => {
  test("a one-hour cache is credited with the misses, less the dearer writes of every session", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(10, pauses(10));
    const [found, ...others] = past.findings("cache-miss");
    expect(others).toEqual([]);
    expect(found).toMatchObject({ severity: "info", sessions: 10, times: 10, progress: { state: "open" } });
    expect(found.cost).toBeCloseTo(0.9 * 5.75 - 0.9 * 3.75);
    expect(found.evidence).toContain("900k tokens × $5.75 a million = $5.1");
    expect(found.fix).toContain('"promptCacheTtl": "1h"');
    expect(found.examples).toHaveLength(3);
    expect(past.sessions(6, (session) => says(session, 0, 90)).findings("cache-miss")).toEqual([]);
  });

  test("a fork's copies count once, and pauses that the cache then bridges confirm the fix", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(10, pauses(10)).fork();
    expect(past.findings("cache-miss")).toMatchObject([{ times: 10, cost: expect.closeTo(1.8) }]);
    expect(past.scan().spent.cost).toBeCloseTo(20 * (0.09 * 6.25 + 0.001));
    past.sessions(3, (session) => says(after(10, says(session, 0, 90, LONG)).prompt("More"), 90, 1, LONG));
    expect(past.scan().fixed).toMatchObject([{ check: "cache-miss", progress: { since: { failed: 0, of: 3 } } }]);
  });

  test("after a long break it claims what a compaction would have saved, less the summary", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(5, (session) =>
      says(after(90, says(runs(session, 0, 10, LONG), 10, 80, LONG)).prompt("More"), 0, 90, LONG),
    );
    const [found] = past.findings("cache-miss");
    expect(found.about).toBe("cache misses after breaks in long sessions");
    expect(found.cost).toBeCloseTo(5 * (0.05 * 10 - 0.09 * 0.5 - 0.005 * 25), 2);
  });

  test("a change of model is waste only where the cheaper model does not make up for it", ({ sandbox }) => {
    const haiku = { model: "claude-haiku-4-5" };
    const detour = (rounds) => (session) => {
      runs(runs(session, 0, 90), 0, 90, haiku);
      for (let round = 1; round < rounds; round++) runs(session, 90, 0, haiku);
      says(session, 0, 90);
    };
    const past = new Recording(sandbox).sessions(3, detour(1));
    expect(past.findings("cache-miss")[0].cost).toBeCloseTo(3 * (0.09 * (1.15 + 5.75 - 0.4) - 0.0008));
    expect(past.sessions(2, detour(40)).findings("cache-miss")).toEqual([]);
  });

  test("a miss with no known cause is told, and claims nothing", ({ sandbox }) => {
    const scan = new Recording(sandbox).sessions(3, pauses(0)).scan();
    expect(scan.findings).toMatchObject([{ about: expect.stringContaining("at the start of a turn"), times: 3 }]);
    expect(scan.findings[0].cost).toBeUndefined();
    expect(reportOf(scan, undefined, NO_TREND).waste).toBeUndefined();
  });

  test("misses within a turn are told apart from those at its start", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(3, (session) => says(runs(session, 0, 90), 0, 90));
    expect(past.findings("cache-miss")).toMatchObject([{ about: "cache misses with no cause on record", times: 3 }]);
  });

  test("a small sum is silent, and a large share with a plain change is a warning", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(2, pauses(10));
    expect(past.findings("cache-miss")).toEqual([]);
    past.sessions(6, (session) => {
      says(session, 0, 90);
      for (let turn = 0; turn < 8; turn++) says(after(6, session).prompt("More"), 0, 90);
    });
    expect(past.findings("cache-miss")).toMatchObject([{ severity: "warning" }]);
  });
});

describe("large-context", () => {
  /** Reading 160k, writing a summary of 5k and caching 30k. */
  const COMPACTION = 0.16 * 0.5 + 0.005 * 25 + 0.03 * 6.25;

  test("it claims what a compaction would have dropped, less the compaction", ({ sandbox }) => {
    const [found] = new Recording(sandbox).sessions(2, goesOn(30)).findings("large-context");
    expect(found).toMatchObject({ sessions: 2, times: 60 });
    expect(found.cost).toBeCloseTo(2 * (30 * 0.12 * 0.5 - COMPACTION), 2);
  });

  test("it is silent where sessions end too soon after for a compaction to pay", ({ sandbox }) => {
    expect(new Recording(sandbox).sessions(4, goesOn(7)).findings("large-context")).toEqual([]);
  });

  test("rounds that missed the cache or recovered from a failure are not counted again", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(2, (session) => {
      runs(goesOn(30)(session), 0, 160);
      billed(session.run("pnpn install", { isError: true }, "Exit code 127\nbash: pnpn: command not found"), 160, 0);
      says(session, 160, 0);
    });
    expect(past.findings("large-context")).toMatchObject([{ times: 62 }]);
  });

  test("with no known price it gives tokens", ({ sandbox }) => {
    const scan = new Recording(sandbox).sessions(2, goesOn(30, { model: "home-made" })).scan();
    const { waste } = reportOf(scan, undefined, NO_TREND);
    expect(waste.cost).toBe(0);
    expect(waste.tokens / 1e6).toBeCloseTo(2 * (30 * 0.12 - 0.195), 2);
    expect(JSON.stringify(scan.findings)).not.toContain("$");
  });
});

describe("repeated-read", () => {
  const BIG = "x".repeat(24_000 * 3.5);
  const reads = (session) => session.call("Read", { file_path: join(session.common.cwd, "big.ts") }, {}, BIG);
  const carries = (session, window) => {
    for (let round = 0; round < 20; round++) runs(session, window, 0);
  };

  test("it claims what is above a part's size in each round that carried it, until the file is split", ({
    sandbox,
  }) => {
    const past = new Recording(sandbox, { "big.ts": BIG }).sessions(4, (session) =>
      carries(runs(billed(reads(session), 0, 10), 10, 25), 35),
    );
    const [found] = past.findings("repeated-read");
    expect(found).toMatchObject({ path: "big.ts", sessions: 4, times: 4 });
    expect(found.cost).toBeCloseTo(4 * 0.02 * (6.25 + 20 * 0.5));
    expect(past.write({ "big.ts": "export {};" }).findings("repeated-read")).toEqual([]);
  });

  test("another output counts only where the window held it already", ({ sandbox }) => {
    const twice = (second) => (session) => {
      billed(session.run("git diff", {}, BIG), 0, 10);
      carries(runs(billed(session.run("git diff", {}, second), 10, 25), 35, 25), 60);
    };
    const past = new Recording(sandbox).sessions(3, twice(`${BIG}y`));
    expect(past.findings("repeated-read")).toEqual([]);
    const [found] = past.sessions(3, twice(BIG)).findings("repeated-read");
    expect(found).toMatchObject({ about: "git diff", times: 3, cost: expect.closeTo(3 * 0.024 * (6.25 + 20 * 0.5)) });
  });
});

describe("always-loaded text", () => {
  const works = (session, rounds = 40) => {
    for (let round = 0; round < rounds; round++) runs(session, 40, 0);
  };

  test("a long file is one finding, which claims half of the excess less the skills' entries", ({ sandbox }) => {
    const text = `${"x".repeat(18_400 * 3.5 - 1)}\n`;
    const past = new Recording(sandbox, { "CLAUDE.md": text });
    past.sessions(8, (session) => works(session.loaded("CLAUDE.md", text)));
    const found = past.scan().findings.filter(({ path }) => path === "CLAUDE.md");
    expect(found).toMatchObject([{ check: "always-loaded-size", sessions: 8, times: 320 }]);
    expect(found[0].cost).toBeCloseTo(320 * (0.0159 / 2 - 0.0008) * 0.5);
    past.write({ "CLAUDE.md": "Be brief.\n" });
    expect(past.findings("costly-instructions")).toMatchObject([{ progress: { state: "changed" } }]);
    past.sessions(2, (session) => works(session.loaded("CLAUDE.md", "Be brief.\n"), 2));
    expect(past.scan().fixed).toMatchObject([{ progress: { before: { failed: 8 }, since: { failed: 0, of: 2 } } }]);
  });

  test("a file has one price, in which writes, misses and earlier sizes count, and a fork's copies do not", ({
    sandbox,
  }) => {
    const sized = (tokens) => "Be brief here\n".repeat(tokens / 4);
    const past = new Recording(sandbox, { "CLAUDE.md": sized(1000) });
    past.sessions(8, (session) => {
      works(runs(session.loaded("CLAUDE.md", sized(20_000)), 20, 20));
      runs(session, 0, 40);
    });
    const { evidence } = past
      .fork()
      .scan()
      .findings.find(({ check }) => check === "costly-instructions");
    const [{ cost, requests }] = projectRules(sandbox.project, past.store).files;
    expect(cost).toBeCloseTo(8 * 0.02 * (2 * 6.25 + 40 * 0.5), 1);
    expect(evidence).toMatch(`${requests} requests`);
    expect(evidence).toMatch(`= $${cost.toFixed(2)}.`);
  });

  test("an unused skill costs its entry in each round", ({ sandbox }) => {
    const skill = { ".claude/skills/idle/SKILL.md": "---\ndescription: Idle\n---\nSteps." };
    const list = `The following skills are available:\n\n- idle: ${"x".repeat(105_000 - 8)}`;
    const past = new Recording(sandbox, skill).sessions(10, (session) =>
      works(session.told({ type: "skill_listing" }, list), 8),
    );
    expect(past.findings("unused-capability")).toMatchObject([{ times: 80, cost: expect.closeTo(80 * 0.03 * 0.5) }]);
  });
});

describe("waits", () => {
  /** The call's result comes so much later. */
  function late(minutes, session) {
    session.rows.at(-1).timestamp = new Date(after(minutes, session).clock).toISOString();
    return session;
  }

  test("waits are capped, those at one time count once, and questions and refusals not at all", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(1, (session) => late(40, late(10, session.edit("a.ts")).edit("b.ts")));
    past.clock -= 60 * MINUTE;
    past.sessions(1, (session) => {
      late(5, session.edit("c.ts"));
      late(20, session.call("AskUserQuestion", {}));
      const refused = { isError: true, permissionDecision: { decision: "reject", source: "user_reject" } };
      late(20, session.call("Edit", { file_path: "/a", old_string: "a", new_string: "b" }, refused));
    });
    const [found, ...others] = past.findings("approval-wait");
    expect(others).toEqual([]);
    expect(found).toMatchObject({ about: "approval of edits", sessions: 2, times: 3, waitedMs: 40 * MINUTE });
  });

  test("a hook is charged only the time by which it outlasted the one beside it", ({ sandbox }) => {
    const hooks = { Stop: [{ hooks: ["slow", "quick"].map((command) => ({ type: "command", command })) }] };
    const hookInfos = [
      { command: "slow", durationMs: 15_000 },
      { command: "quick", durationMs: 100 },
    ];
    const past = new Recording(sandbox, { ".claude/settings.json": { hooks } }).sessions(5, (session) => {
      for (let turn = 0; turn < 10; turn++)
        session
          .answer()
          .add({ type: "system", subtype: "stop_hook_summary", hookInfos, hookErrors: [] })
          .prompt("More");
    });
    expect(past.findings("hook-slow")).toMatchObject([{ severity: "info", times: 50, waitedMs: 50 * 14_900 }]);
  });
});

test("the report totals and ranks the waste against the spend", ({ sandbox }) => {
  const past = new Recording(sandbox).sessions(10, pauses(10)).sessions(2, goesOn(50, LONG));
  const report = reportOf(past.scan(), undefined, NO_TREND);
  expect(report.waste.rows.map(({ label }) => label)).toEqual([
    "Rounds on more than 100k tokens",
    "Cache misses after pauses of under an hour",
  ]);
  expect(wasteLines(report.waste)[0]).toContain("$6.79 of the $22.42 spent at list prices (30%)");
  expect(toMarkdown(report).join("\n")).toContain("| Cache misses after pauses of under an hour | $1.80 | 8% | 10 |");
});
