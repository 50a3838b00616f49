import { expect, test } from "vitest";
import { describeRounds } from "../../../core/model/describe";
import { headline } from "../../../core/model/headline";
import { timelineOf, withBreaches, withCorrections } from "../../../core/model/timeline";
import { decisionsOf, sharesOf } from "../../../core/session/deciders/tally";
import { commandPurpose } from "../../../core/session/fingerprints/commands";
import { foldsOf, notableWith, roundsIn, withoutFolded } from "../../../core/views/chapters";
import { logged, sessionOf } from "../../support/evidence";
import { Work } from "../../support/work";

const reads = (work, count) => work.times(count, () => work.read(`f${work.round}.ts`, `text ${work.round}`));
const padded = (work) => work.prompt("Go on").times(40, (own, index) => own.run(`make part${index}`, `made ${index}`));
const notableIn = (session) => timelineOf(session).filter(notableWith(session.alerts));

function folded(work) {
  const session = sessionOf(logged(work));
  const steps = timelineOf(session);
  return { steps, folds: [...foldsOf(steps, session.alerts).values()] };
}

test("a short timeline has no chapters", () => {
  expect(folded(reads(new Work(), 10).answer("Done").prompt("More").answer("Done")).folds).toEqual([]);
});

test("a long timeline folds to its turns, and a run of reads ends at anything else", () => {
  const work = reads(new Work(), 2).call("Grep", { pattern: "x" }, "a.ts").run("git log | head -3", "abc");
  reads(work.edit("a", "b"), 2).call("Read", { file_path: "/work/shop/none" }, "No such file", true);
  const { steps, folds } = folded(padded(reads(work, 3).answer("Done")));
  const runs = folds.filter(({ kind }) => kind === "reads");
  expect(runs.map((run) => roundsIn(steps, run).map(({ label }) => label))).toEqual([
    ["1", "2", "3", "4"],
    ["9", "10", "11"],
  ]);
  expect(withoutFolded(steps, runs)).toHaveLength(steps.length - 5);
  expect(withoutFolded(steps, folds).map(({ turn }) => turn.prompt)).toEqual(["Fix the tests", "Go on"]);
});

test.for([
  ["cd src && rg -n 'a > b' . 2>/dev/null | head -20", true],
  ["sed -n '1,80p' a.ts", true],
  ["git diff --stat 2>&1", true],
  ["cat a > b", false],
  ["cat <<EOF\nx\nEOF", false],
  ["sed -n 1p -i a.ts", false],
  ["find . -name '*.o' -delete", false],
  ['ls "$(make)"', false],
  ["ls | xargs rm", false],
  ["git status && git push", false],
  ["echo hello", false],
])("%j only reads: %s", ([command, isRead]) => {
  expect(commandPurpose(command).reads).toBe(isRead);
});

test("a rule that is broken again and again is notable once, and one broken twice both times", () => {
  const session = sessionOf(logged(new Work().times(8, (work, index) => work.run(`make part${index}`, `${index}`))));
  const breach = (id, { id: round }) => ({ rule: { id, path: "CLAUDE.md", line: 1, text: id }, round, text: "" });
  const judged = withBreaches(session, [
    ...session.rounds.map((round) => breach("often", round)).reverse(),
    ...session.rounds.slice(4, 6).map((round) => breach("twice", round)),
  ]);
  expect(notableIn(judged).map(({ label }) => label)).toEqual(["1", "5", "6"]);
  expect(judged.rounds[0].breaches).toMatchObject([{ times: 8 }]);
  expect(headline(judged)).toBe("The agent broke 2 rules 10 times.");
});

test("a manual compaction and a correction are notable, and the header counts them", () => {
  const work = new Work().edit("a", "b").answer("Done").prompt("<command-name>/compact</command-name>");
  work.add({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "manual" } });
  const plain = sessionOf(logged(work.prompt("No, not like that").edit("b", "c").answer("Done")));
  const session = withCorrections(plain, [plain.turns.at(-1).startedAt]);
  expect(notableIn(session).map(({ turn }) => turn?.prompt)).toEqual(["/compact", "No, not like that"]);
  expect(headline(session)).toBe("1 prompt corrected the work; the context was compacted once.");
  expect(sharesOf(session)).toEqual([{ by: "human", phrase: "started 1 compaction" }]);
  expect(timelineOf(session).flatMap(decisionsOf)).toHaveLength(1);
});

test("ordinary work has no line of deciders", () => {
  expect(sharesOf(sessionOf(logged(reads(new Work(), 3).edit("a", "b").answer("Done"))))).toEqual([]);
});

test("the main thread's rounds are counted apart from the subagents'", () => {
  const rounds = ["main", "main", "auxiliary", "subagent", "subagent", "subagent"].map((kind) => ({
    kind,
    thread: kind,
  }));
  expect(describeRounds(rounds)).toBe("2 rounds + 3 in 1 subagent");
});
