import { rmSync } from "node:fs";
import { describe, expect, onTestFinished, vi } from "vitest";
import { reportLines } from "../../../cli/output/gc-text";
import { draftChange, makeEdit, scanAndKeep } from "../../../collector/actions/health";
import { projectDigest } from "../../../collector/actions/health/digest";
import { topFindings } from "../../../collector/actions/health/top-findings";
import { digestMarkdown } from "../../../core/analysis/health/formats/digest-markdown";
import { toMarkdown } from "../../../core/analysis/health/formats/markdown";
import { toSarif } from "../../../core/analysis/health/formats/sarif";
import { catchUp } from "../../../db/derive";
import { latestScan } from "../../../db/sessions/scans";
import { test } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { Recording } from "../../support/recorded";
import { githubToken } from "../../support/secrets";

const DAY = 86_400_000;
const RULES = "# Shop\n\n- Run `npm run typecheck` before you finish.\n";

const missing = (sitting, wrong, right) =>
  sitting
    .run(`npm run ${wrong}`, { isError: true }, `Exit code 1\nnpm error Missing script: "${wrong}"`)
    .run(`npm run ${right}`);
const stumble = (sitting) => missing(sitting.loaded("CLAUDE.md", RULES), "typecheck", "types").answer();

function stumbling(sandbox, count = 4) {
  const recording = new Recording(sandbox, { "CLAUDE.md": RULES }).sessions(count, stumble);
  catchUp(recording.store);
  return recording;
}

describe("a report", () => {
  test("gives a finding's counts, cause, way out and rounds in every format, and the score counts it", ({
    sandbox,
  }) => {
    const { report } = scanAndKeep(sandbox.project, stumbling(sandbox).store);
    const [{ wayOut, examples }] = report.findings;
    expect(report.score.value).toBe(90);
    const [text, markdown] = [reportLines(report, false), toMarkdown(report)].map((lines) => lines.join("\n"));
    expect(text).toMatch(/^1 problem recurs in these 4 sessions/);
    for (const shown of [text, markdown, JSON.stringify(toSarif(report, "1").runs[0].results)])
      for (const part of ["4 sessions", "CLAUDE.md:3 asks for it", wayOut, examples[0].round])
        expect(shown).toContain(part);
  });

  test("keeps a finding ignored when its line moves to another file, or goes", ({ sandbox }) => {
    const recording = stumbling(sandbox);
    const scan = () => scanAndKeep(sandbox.project, recording.store).report;
    const [finding] = scan().findings;
    for (const edit of draftChange(sandbox.project, [finding], "The script comes soon").edits) makeEdit(edit);
    for (const files of [{ "CLAUDE.md": "# Shop\n", "AGENTS.md": RULES }, { "AGENTS.md": "# Shop\n" }]) {
      recording.write(files);
      const { findings, ignored } = scan();
      expect([findings.filter(({ sessions }) => sessions), ignored.map(({ id }) => id)]).toEqual([[], [finding.id]]);
    }
  });

  test("gives all of SARIF's results suppressions if any has them, and no message a placeholder", ({ sandbox }) => {
    const { report } = scanAndKeep(sandbox.project, stumbling(sandbox).store);
    const ignored = [{ ...report.findings[0], reason: "Soon" }];
    const [{ results, invocations }] = toSarif({ ...report, ignored, gaps: ["Expected {0}"] }, "1").runs;
    expect([results[0].suppressions, results.at(-1).suppressions]).toEqual([
      [],
      [{ kind: "external", justification: "Soon" }],
    ]);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toBe("Expected {{0}}");
  });

  test("names the checks that lacked data, until they have it", ({ sandbox }) => {
    const recording = new Recording(sandbox, { "CLAUDE.md": "# Shop\n" });
    const after = (count) => {
      catchUp(recording.sessions(count, (sitting) => sitting.run("ls").answer()).store);
      return scanAndKeep(sandbox.project, recording.store).report;
    };
    const needOf = ({ unchecked }) => unchecked.find(({ check }) => check === "recurring-failure")?.needs;
    const empty = after(0);
    expect(needOf(empty)).toContain("`reins import`");
    expect(reportLines(empty, false).join("\n")).toMatch(/Nothing found, but \d+ checks lacked the data.*Not checked/s);
    expect(needOf(after(1))).toBe("3 sessions, of which there is 1");
    expect(needOf(after(2))).toBeUndefined();
  });
});

describe("the start page", () => {
  test("has a finding before any scan, keeps no scan, and scans again only when it must", async ({ sandbox }) => {
    const recording = stumbling(sandbox);
    const { store, sittings } = recording;
    const first = async () => (await topFindings(store)).projects[0];
    expect(await first()).toMatchObject({ sessions: 4, open: [{ path: "CLAUDE.md", line: 3, times: 4 }] });
    expect(latestScan(store, sandbox.project)).toBeUndefined();

    recording.keep(missing(sittings.at(-1).prompt("Once more"), "typecheck", "types"));
    catchUp(store);
    expect((await first()).open).toMatchObject([{ times: 4 }]);
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => vi.useRealTimers());
    expect((await first()).open).toMatchObject([{ times: 5 }]);

    catchUp(recording.sessions(1, stumble).store);
    expect((await first()).open).toMatchObject([{ sessions: 5 }]);
    recording.write({ "CLAUDE.md": `\n${RULES}` });
    expect((await first()).open).toMatchObject([{ line: 4 }]);
  });

  test("shares one short list among projects, or gives that of the filter", async ({ sandbox }) => {
    const recording = new Recording(sandbox);
    const work = (cwd, scripts) =>
      recording.sessions(
        3,
        (sitting) => {
          for (const own of [sitting.common, ...sitting.rows]) own.cwd = cwd;
          for (const script of scripts) missing(sitting, script, `${script}:all`);
          sitting.answer();
        },
        { isWatched: false },
      );
    work("/far/old", ["gen"]).clock += 40 * DAY;
    work("/far/busy", ["gen", "fmt", "e2e", "docs", "seed", "pack"]);
    work("/far/small", ["gen"]);
    catchUp(work("/far/calm", []).store);
    const listed = async (filter?) => {
      const { projects, others } = await topFindings(recording.store, filter);
      return [others, ...projects.map(({ project, open, more }) => `${project} ${open.length}+${more}`).sort()];
    };
    expect(await listed()).toEqual([1, "/far/busy 4+2", "/far/calm 0+0", "/far/small 1+0"]);
    expect(await listed("/far/old")).toEqual([0, "/far/old 1+0"]);
  });

  test("needs no folder, and does not take its absence for a fix", async ({ sandbox }) => {
    const { store } = stumbling(sandbox);
    rmSync(sandbox.project, { recursive: true });
    const [own] = (await topFindings(store)).projects;
    expect(own).toMatchObject({ isAway: true, gaps: [], settled: [] });
    expect(own.open).toMatchObject([{ severity: "error", path: "CLAUDE.md", line: 3, progress: { state: "open" } }]);
    const { report } = scanAndKeep(sandbox.project, store);
    expect(report.unchecked).toContainEqual({ check: "dead-reference", needs: expect.stringContaining("folder") });
  });
});

describe("a digest", () => {
  /** In the first week two scripts are missing. In the second, one of them still is, and so is a third. */
  function twoWeeks(sandbox) {
    const recording = new Recording(sandbox, { "CLAUDE.md": "# Shop\n" });
    recording.sessions(4, (sitting) => missing(missing(sitting, "fmt", "format"), "e2e", "browser").answer());
    recording.clock += 13 * DAY;
    recording.sessions(5, (sitting) =>
      missing(missing(sitting.run("npm run format"), "e2e", "browser"), "gen", "codegen").answer(),
    );
    catchUp(recording.store);
    return recording;
  }

  test("tells new, lasting and fixed from history, whenever scans were made", ({ sandbox }) => {
    const { store } = twoWeeks(sandbox);
    const digest = projectDigest(store, sandbox.project, 7);
    const about = (script) => ({ habit: { did: `npm run ${script}` } });
    expect(digest).toMatchObject({
      work: { sessions: 5, requests: 30 },
      before: { sessions: 4, requests: 20 },
      findings: {
        new: [about("gen")],
        lasting: [{ ...about("e2e"), sessions: 9, sessionsInPeriod: 5 }],
        fixed: [about("fmt")],
      },
    });
    scanAndKeep(sandbox.project, store);
    expect(projectDigest(store, sandbox.project, "2025-03-16").findings).toEqual(digest.findings);
    const text = digestMarkdown(digest).join("\n");
    expect(text).toContain("# Agent work in shop, 16 Mar to 22 Mar 2025");
    expect(text).toContain(
      `${Math.round((digest.work.cost / digest.before.cost - 1) * 100)}% more than in the 7 days before`,
    );
    expect(text).toContain("4 of 4 before, 0 of 5 since");
  });

  test("compares with no period that the record covers only in part, and refuses one with no work", ({ sandbox }) => {
    const { store } = twoWeeks(sandbox);
    const text = digestMarkdown(projectDigest(store, sandbox.project, 10)).join("\n");
    expect(text).toContain("The record begins on 9 Mar 2025.");
    expect(text).not.toContain("days before");
    expect(() => projectDigest(store, sandbox.project, "2025-04-01")).toThrow("on 22 Mar 2025");
    expect(() => projectDigest(store, sandbox.home, 7)).toThrow("No session");
  });

  test("and the start page name the commit that brought a failure", async ({ sandbox }) => {
    const { commit } = repositoryIn(sandbox);
    const recording = new Recording(sandbox);
    commit(recording.clock - DAY, { "CLAUDE.md": "# Shop\n" });
    recording.sessions(2, (sitting) => sitting.loaded("CLAUDE.md", "# Shop\n").run("npm run types").answer());
    const hash = commit(recording.clock + DAY / 48, { "CLAUDE.md": RULES }, "Check types");
    catchUp(recording.sessions(3, stumble).store);
    const text = digestMarkdown(projectDigest(recording.store, sandbox.project, 7)).join("\n");
    expect(text).toContain(`since 9 Mar 2025 (${hash.slice(0, 7)}), and the failure began then.`);
    expect(text).toContain("(Check types)\n  - It brought: `npm run typecheck` fails");
    expect((await topFindings(recording.store)).projects[0].open).toMatchObject([{ cause: { commit: hash } }]);
  });

  test("holds no secret, address or home folder", ({ sandbox }) => {
    const [token, email] = [githubToken("digest"), "ann.lee@shop-mail.io"];
    const recording = new Recording(sandbox).sessions(3, (sitting) =>
      sitting
        .run(
          `npm run ship -- /home/annlee/shop.json --token ${token} --as ${email}`,
          { isError: true },
          'Exit code 1\nnpm error Missing script: "ship"',
        )
        .run("make ship")
        .answer(),
    );
    catchUp(recording.store);
    const digest = JSON.stringify(projectDigest(recording.store, sandbox.project, 7));
    expect(digest).toContain("/shop.json");
    for (const hidden of [token, email, "annlee", sandbox.root]) expect(digest).not.toContain(hidden);
  });
});
