import { expect, test } from "vitest";
import { sum } from "../../core/util/collections";
import { projectNamer } from "../../core/views/session-filter";
import { erase } from "../../db/prune";
import { choose } from "../../db/prune/choose";
import { loadStartPage } from "../../db/queries/start-page";
import { listAlerts, setSilenced } from "../../db/sessions/alerts";
import { logged, SESSION, storeOf } from "../support/evidence";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";
import { Work } from "../support/work";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const overviewOf = (store, query = {}) => loadStartPage(store, { zone: "UTC", ...query }, 100).overview;

let requests = 0;
/** A session that makes one request at each of these times. */
function asking(id, project, times, model?) {
  const transcript = new Transcript(id, { cwd: `/work/${project}` });
  for (const time of times) {
    transcript.clock = time;
    transcript.prompt("Go on").response(++requests, [say("Done")], { model });
  }
  return transcript;
}
const storeWith = (...transcripts) => storeOf(transcripts.map((transcript) => logged(transcript)));
const requestsByDay = ({ spending }) =>
  Object.fromEntries(
    spending.bars.map(({ first, parts }) => [first, sum(parts, (part) => part.requests)]).filter(([, count]) => count),
  );

function denied(id, round, at) {
  return new Transcript(id, {}, at)
    .prompt("Tidy up")
    .response(round, [use("Bash", { command: "rm -rf build" })])
    .result(`toolu_${round}_0`, "Permission to use Bash with command rm -rf build has been denied.", { isError: true });
}

test.for([
  ["UTC", { "2026-03-09": 2, "2026-03-12": 1 }],
  ["Asia/Kathmandu", { "2026-03-09": 1, "2026-03-10": 1, "2026-03-12": 1 }],
  ["Pacific/Kiritimati", { "2026-03-10": 2, "2026-03-13": 1 }],
])("a request counts on its own day, in the reader's zone: %s", ([zone, days]) => {
  // Kathmandu's midnight is at 18:15 UTC.
  const times = ["2026-03-09T18:14Z", "2026-03-09T18:15Z", "2026-03-12T12:00Z"].map(Date.parse);
  expect(requestsByDay(overviewOf(storeWith(asking("a", "shop", times)), { zone }))).toEqual(days);
});

test("the chart adds up to the list's totals, with a fork's copies counted once and small projects together", () => {
  const sessions = [1, 2, 3, 4, 5, 6, 7].map((day) => asking(`s${day}`, `project-${day}`, [START + day * DAY]));
  const fork = String(sessions[0]).replaceAll('"sessionId":"s1"', '"sessionId":"fork"');
  const unpriced = asking("local", "project-7", [START], "a-model-with-no-price");
  const store = storeOf([...[...sessions, unpriced].map((one) => logged(one)), logged(fork, "/logs/fork.jsonl")]);
  const { listing, overview } = loadStartPage(store, {}, 100);
  const charted = (name) => sum(overview.spending.series, ({ total }) => total[name]);
  expect([listing.listed, charted("requests"), charted("unpriced")]).toEqual([9, 8, 1]);
  expect(charted("tokens")).toBe(listing.totals.tokens);
  expect(charted("cost")).toBeCloseTo(listing.totals.cost, 10);
  expect(overview.spending.series.map(({ projects }) => projects.length)).toEqual([1, 1, 1, 1, 1, 2]);
});

test("the chart ends at the last session, however recent that is", () => {
  const at = Date.now() - 9 * DAY;
  const { spending } = overviewOf(storeWith(asking("a", "shop", [at])));
  expect(spending.last).toBe(new Date(at + 2000).toISOString().slice(0, 10));
});

test("the chart follows the filters, goes by weeks over a long time, and forgets what is pruned", () => {
  const store = storeWith(asking("old", "shop", [START - 400 * DAY]), asking("new", "blog", [START]));
  expect(requestsByDay(overviewOf(store))).toEqual({ "2026-03-09": 1 });
  expect(requestsByDay(overviewOf(store, { project: "/work/shop" }))).toEqual({ "2025-02-02": 1 });
  expect(overviewOf(store, { q: "no such title" }).spending).toBeUndefined();
  const all = { earliest: String(START - 1000 * DAY) };
  expect(overviewOf(store, all).spending.bars).toHaveLength(58);
  expect(requestsByDay(overviewOf(store, all))).toEqual({ "2025-02-02": 1, "2026-03-03": 1 });
  erase(store, choose(store, { sessions: ["new"] }), true);
  expect(requestsByDay(overviewOf(store, all))).toEqual({ "2025-02-02": 1 });
});

test.for([
  { zone: "Nowhere/Land" },
  { earliest: "soon", latest: "1e99" },
  { earliest: String(START + DAY), latest: String(START - DAY) },
  { earliest: "-60000000000000", latest: "8640000000000000" },
  { earliest: "8640000000000000" },
  { earliest: "-8640000000000000" },
  { latest: "-8640000000000000" },
  { latest: String(Date.parse("0002-03-09")) },
])("an odd query still gives a chart of a sane size: %j", (query) => {
  const { spending } = overviewOf(storeWith(asking("a", "shop", [START])), query);
  expect(spending.bars.length).toBeGreaterThan(0);
  expect(spending.bars.length).toBeLessThan(100);
});

test("what needs attention is of the last day or of the chosen days, and repeats are one row", () => {
  const now = Date.now();
  const gap = { kind: "gap", cause: "killed", channel: "wire", count: 2, at: now - 3 * HOUR, sessions: ["earlier"] };
  const transcripts = [denied("latest", 1, now - HOUR), denied("earlier", 2, now - 3 * HOUR), denied("old", 3, START)];
  const store = storeOf([...transcripts.map((one) => logged(one)), { meta: gap, body: Buffer.alloc(0) }]);
  expect(overviewOf(store)).toMatchObject({
    counts: { alert: 0, denial: 2, hook: 0, gap: 1, health: 0 },
    concerns: [
      { message: expect.stringContaining("rm -rf build"), times: 2, path: "/sessions/latest?round=req_1" },
      { message: "2 model requests not recorded: Reins was killed." },
    ],
  });
  const chosen = overviewOf(store, { earliest: String(START), latest: String(START + DAY) });
  expect(chosen.concerns.map(({ path }) => path)).toEqual(["/sessions/old?round=req_3"]);
  expect(overviewOf(store, { project: "/work/blog" }).concerns).toEqual([]);
});

test("after a pause, what needs attention is of the last day of work among the filtered sessions", () => {
  const store = storeWith(
    denied("older", 1, START - 2 * DAY),
    denied("last", 2, START),
    asking("other", "blog", [START + 9 * DAY]),
    asking("wrong-clock", "shop", [Date.now() + 400 * DAY]),
  );
  expect(overviewOf(store, { project: "/work/shop" })).toMatchObject({
    lastDay: { first: "2026-03-08", last: "2026-03-09" },
    concerns: [{ times: 1, path: "/sessions/last?round=req_2" }],
  });
  expect(overviewOf(store)).toMatchObject({ lastDay: { last: "2026-03-18" }, concerns: [] });
});

test("a loop that began long ago needs attention while it goes on, until it is dismissed", () => {
  const work = new Work().times(5, (one) => one.fail());
  expect(overviewOf(storeWith(work, asking("later", "shop", [START + 2 * DAY]))).counts.alert).toBe(0);
  work.clock = Date.now() - HOUR;
  const store = storeWith(work.fail().fail());
  expect(loadStartPage(store, {}, 100)).toMatchObject({
    openAlerts: [{ session: SESSION, open: 1 }],
    overview: { counts: { alert: 1 } },
  });
  for (const { id } of listAlerts(store)) setSilenced(store, id, true);
  expect(loadStartPage(store, {}, 100)).toMatchObject({ openAlerts: [], overview: { concerns: [] } });
});

test("projects of one name are told apart", () => {
  const projects = ["/me/blog", "/me/work/shop", "C:\\play\\shop", "/me/shop"];
  expect(projects.map(projectNamer(projects))).toEqual(["blog", "shop (work)", "shop (play)", "shop (/me/shop)"]);
});
