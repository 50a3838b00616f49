import { expect, test } from "vitest";
import { timelineOf } from "../../../core/model/timeline";
import { describeCost, describeUsage } from "../../../core/model/usage";
import { sessionListing } from "../../../db/queries/session-list";
import { exchanged, logged, sessionOf, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const WRITE = use("Write", { file_path: "a.ts", content: "let a = 1;\n".repeat(200) });

function counted(block, output_tokens, stop_reason) {
  const transcript = new Transcript().prompt("Hi").response(1, [block]);
  const { message } = transcript.rows.at(-1);
  Object.assign(message, { stop_reason, usage: { ...message.usage, output_tokens } });
  return logged(transcript);
}

test.for<[unknown, number, string | null, boolean]>([
  [WRITE, 1, null, true],
  [WRITE, 1, "tool_use", true],
  [use("Bash", { command: "ls" }), 25, null, true],
  [WRITE, 1400, null, false],
  [say("Done."), 3, null, false],
])("case %#: a count is a lower bound only where it cannot be the last", ([block, output, stop, isBound]) => {
  const store = storeOf([counted(block, output, stop)]);
  const { latest, totals } = sessionListing(store, {}, 1);
  const [{ usage, counts }] = latest;
  expect([usage.output, counts.undercounted, totals.undercounted]).toEqual([output, +isBound, +isBound]);
  expect(
    [describeCost(latest[0]), describeUsage(usage, counts.undercounted)].map((text) => text.includes("≥")),
  ).toEqual([isBound, isBound]);
});

test("the proxy's count is exact", () => {
  const wire = exchanged(1.5, "req_1", [{ role: "user", content: "Hi" }], modelMessage(1, [WRITE]));
  expect(sessionOf(counted(WRITE, 1, null), wire)).toMatchObject({
    usage: { output: 20 },
    counts: { undercounted: 0 },
  });
});

test("a warm-up is counted, but is neither a subagent nor a session", () => {
  const warmUp = (session, round) =>
    logged(
      new Transcript(session, { agentId: `a${round}`, isSidechain: true })
        .prompt("Warmup")
        .response(round, [use("Bash", { command: "ls" })])
        .response(round + 1, [say("Ready")]),
    );
  const work = [counted(say("Done."), 20, "end_turn"), warmUp(undefined, 2)];
  const session = sessionOf(...work);
  expect(session).toMatchObject({ threads: [], usage: { output: 60 }, counts: { subagents: 0, rounds: 1 } });
  expect(timelineOf(session).map(({ kind }) => kind)).toEqual(["turn", "round", "round", "round"]);
  expect(sessionListing(storeOf([...work, warmUp("other", 4)]), {}, 9).latest).toHaveLength(1);
});
