import { expect, test } from "vitest";
import { laneLines } from "../../../cli/output/lanes-text";
import { parallelLanes, timeIn } from "../../../core/views/lanes";
import { timeAxis } from "../../../core/views/time-axis";

const usage = { input: 10, output: 1, cacheRead: 0, cacheWrite: 0 };
const round = (thread, second, seconds, toolCalls = []) => ({
  id: `${thread}-${second}`,
  kind: thread === "main" ? "main" : "subagent",
  thread,
  startedAt: second * 1000,
  durationMs: seconds * 1000,
  usage,
  cost: 1,
  retries: [],
  toolCalls,
});

/** Two agents are started together. The second begins at `second`, and waits 5 seconds for an approval. */
const sessionWith = (second) => ({
  id: "s",
  threads: ["a", "b"].map((id) => ({ id, agent: id, parentCall: `t${id}` })),
  rounds: [
    round("main", 0, 2, [
      { id: "ta", tool: "Agent", durationMs: 10_000 },
      { id: "tb", tool: "Agent", durationMs: 20_000 },
    ]),
    round("a", 2, 10),
    round("b", second, 4, [{ id: "t1", waitedMs: 5000, durationMs: 3000 }]),
    round("b", second + 12, 8),
    round("main", 3600, 2),
  ],
});

test("a lane tells work from waiting for a person and for its own agents, and idle time is neither", () => {
  const lanes = parallelLanes(sessionWith(2));
  const seconds = (lane) => ["model", "tools", "person", "agents"].map((kind) => timeIn(lane, kind) / 1000);
  expect(lanes.map((lane) => [lane.name, lane.cost, ...seconds(lane)])).toEqual([
    ["main", 2, 4, 0, 0, 20],
    ["a", 1, 10, 0, 0, 0],
    ["b", 2, 12, 3, 5, 0],
  ]);
  expect(laneLines(sessionWith(2))).toContain(
    "3 agents, up to 2 at once, did 29s of work in 24s. Together they cost $5.00, and the main thread alone $2.00.",
  );
});

test("agents that worked one after the other get no lanes", () => {
  expect(parallelLanes(sessionWith(12))).toEqual([]);
});

test("an idle hour takes a sliver of the axis", () => {
  const { placeOf, breaks } = timeAxis(parallelLanes(sessionWith(2)));
  expect([placeOf(0), placeOf(3_602_000)]).toEqual([0, 1]);
  expect(placeOf(3_600_000) - placeOf(22_000)).toBeLessThan(0.02);
  expect(breaks).toEqual([expect.closeTo(placeOf(1_811_000), 5)]);
});

test("a round with no length ran from the results before it, and a wait for an agent by its id is no work", () => {
  const untimed = (second, toolCalls) => ({ ...round("a", second, 0, toolCalls), durationMs: undefined });
  const session = sessionWith(2);
  session.rounds[0].toolCalls.push({ id: "t2", tool: "TaskOutput", target: "a", durationMs: 9000 });
  session.rounds.splice(
    1,
    1,
    untimed(3, [{ id: "t3", tool: "Read", durationMs: 1000 }]),
    untimed(10, [{ id: "t4", durationMs: 0 }]),
    untimed(3000, []),
  );
  const [main, a] = parallelLanes(session);
  expect([timeIn(main, "tools"), timeIn(a, "tools"), timeIn(a, "model")]).toEqual([0, 1000, 6000]);
});
