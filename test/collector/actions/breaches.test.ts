import { expect } from "vitest";
import { replayLines } from "../../../cli/output/replay-text";
import { projectRules } from "../../../collector/actions/rules";
import { sessionBreaches } from "../../../collector/actions/rules/breaches";
import { isNotable } from "../../../core/model/notable";
import { withBreaches } from "../../../core/model/timeline";
import { catchUp } from "../../../db/derive";
import { factLoader } from "../../../db/evidence/facts";
import { loadExportable } from "../../../db/queries/export";
import { listSessions, loadSession } from "../../../db/sessions";
import { test } from "../../support/fixtures";
import { Recording } from "../../support/recorded";

const TEXT = "# Shop\n\n- Always run `npm test` before committing.\n- Keep the logs quiet.\n";
const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const skips = (session) => session.loaded("CLAUDE.md", TEXT).edit("a.ts").run(`echo ${KEY}`).run("git commit -m x");

function recorded(sandbox, work = skips, text = TEXT) {
  const past = new Recording(sandbox, { "CLAUDE.md": text }).sessions(1, work);
  catchUp(past.store);
  return { past, store: past.store, id: listSessions(past.store)[0].id };
}

function spansOf(store, id, withContent) {
  const { traces, spans } = loadExportable(store, id, withContent, sessionBreaches);
  return traces.flatMap(({ steps }) => steps.map((step) => spans.of(step)));
}
const breachEvents = (spans) =>
  spans.flatMap(({ events = [] }) => events.filter(({ name }) => name === "reins.breach"));
const turnOf = (spans) => spans.find(({ attributes }) => attributes["reins.span"] === "turn");

test("the replay marks a breach at its round, under the id that reins rules gives", ({ sandbox }) => {
  const { store, id } = recorded(sandbox);
  const session = withBreaches(loadSession(store, id), sessionBreaches(store, id));
  const [rule] = projectRules(sandbox.project, store).rules;
  const marked = session.rounds.filter(isNotable);
  expect(marked).toMatchObject([
    {
      id: rule.breaches[0].round,
      breaches: [{ rule: { id: rule.id, path: "CLAUDE.md", line: 3 }, wasInWindow: true }],
    },
  ]);
  expect(replayLines(session, factLoader(store)).join("\n")).toMatch(
    /The agent broke 1 rule\.[\s\S]*git commit -m x.*\n +Broke CLAUDE\.md:3\. Committed after editing a\.ts/,
  );
});

test("a check that was just saved applies to a session that was judged before", ({ sandbox }) => {
  const { store, id } = recorded(sandbox);
  expect(sessionBreaches(store, id)).toHaveLength(1);
  sandbox.write("shop/reins.json", { checks: [{ rule: "logs quiet", kind: "never-run", commands: ["echo"] }] });
  const breaches = sessionBreaches(store, id);
  expect(breaches.map(({ rule }) => rule.line)).toEqual([3, 4]);
  expect(JSON.stringify([breaches, spansOf(store, id, true)])).not.toContain(KEY);
});

test("an export counts breaches, and quotes them only with content", ({ sandbox }) => {
  const { store, id } = recorded(sandbox);
  const spans = spansOf(store, id, false);
  const [{ attributes }, ...others] = breachEvents(spans);
  expect(others).toEqual([]);
  expect(attributes).toMatchObject({
    "rule.path": "CLAUDE.md",
    "rule.line": 3,
    "rule.kind": "run-before",
    in_window: true,
  });
  expect(turnOf(spans).attributes["reins.breaches"]).toBe(1);
  expect(JSON.stringify(spans)).not.toContain("npm test");
  expect(breachEvents(spansOf(store, id, true))[0].attributes["rule.text"]).toContain("npm test");
});

test("a session that no check can judge is not exported as free of breaches", ({ sandbox }) => {
  const { store, id } = recorded(sandbox, (session) => session.run("ls"), "# Shop\n\nBe brief.\n");
  expect(turnOf(spansOf(store, id, false)).attributes["reins.breaches"]).toBeUndefined();
});
