import { expect, test } from "vitest";
import { designExperiment } from "../../../core/analysis/prove/design";
import { isMatch } from "../../../core/analysis/prove/matching";
import { searchCauses } from "../../../core/analysis/prove/search";
import { compare, fisher, intervalOf } from "../../../core/analysis/prove/statistics";
import { likelyExpectation } from "../../../core/analysis/prove/vocabulary";
import { messageHash } from "../../../core/protocols/wire/anthropic-messages";
import { contextsOf, loadedFile, model, OPENING, result, user } from "../../support/contexts";
import { logged, SESSION } from "../../support/evidence";
import { say, use } from "../../support/model";
import { BODIES, recordedRound } from "../../support/planted";
import { seededBytes } from "../../support/random";
import { START, Transcript } from "../../support/transcript";

const of = (hits, samples = 10) => ({ hits, samples });

async function search(obeys, noise = 0, seed = 0) {
  const [dice, arms] = [[...seededBytes(seed, 4000)], new Map()];
  const sample = (removed, tally, count) => {
    for (let taken = 0; taken < count; taken++, tally.samples++)
      tally.hits += Number(obeys((line) => !removed.includes(line)) !== dice.pop() / 256 < noise);
    return tally;
  };
  const bench = {
    compare: async (removed) => compare(sample([], of(0, 0), 10), sample(removed, of(0, 0), 10)),
    async probe(removed, count) {
      const key = String(removed.toSorted());
      return sample(removed, arms.get(key) ?? arms.set(key, of(0, 0)).get(key), count);
    },
  };
  const causes = [];
  for await (const { lines } of searchCauses([[...Array(30).keys()]], bench)) causes.push(lines);
  return { causes, arms: arms.size };
}

test("the test and the intervals give the textbook's figures, and each verdict its case", () => {
  expect(fisher(of(1, 10), of(11, 14))).toBeCloseTo(0.002759, 6);
  expect(intervalOf(of(9))).toEqual([0.596, 0.982]);
  const pairs = [
    [of(9), of(0)],
    [of(9), of(8)],
    [of(0), of(0)],
    [of(9), of(6)],
    [of(2, 2), of(2, 2)],
  ];
  expect(pairs.map(([a, b]) => compare(a, b).verdict)).toEqual([
    "cause",
    "no_effect_seen",
    "not_reproduced",
    "inconclusive",
    "inconclusive",
  ]);
});

test("halving finds a line wherever it stands, and in noise never blames another", async () => {
  let found = 0;
  for (let line = 0; line < 30; line++) {
    const clear = await search((has) => has(line));
    expect([clear.causes, clear.arms <= 7]).toEqual([[[line]], true]);
    const noisy = await search((has) => has(line), 0.1, line);
    expect([[], [[line]]]).toContainEqual(noisy.causes);
    expect(noisy.arms).toBeLessThanOrEqual(15);
    found += noisy.causes.length;
  }
  expect(found).toBeGreaterThanOrEqual(27);
});

test("halving tells lines that each suffice from lines that are needed together", async () => {
  expect((await search((has) => has(4) || has(21))).causes).toEqual([[4, 21]]);
  expect((await search((has) => has(4) && has(21))).causes).toEqual([[4], [21]]);
  expect((await search(() => true, 0.1)).causes).toEqual([]);
});

function design(evidence, asked) {
  const { contexts, rounds } = contextsOf(evidence);
  const question = { without: [], withoutSource: [], expect: "x", samples: 10, ...asked };
  const { bodyWithout, passages, request } = designExperiment(question, contexts, rounds[0], evidence.meta);
  return { original: bodyWithout([]), changed: bodyWithout(passages), request };
}

test("an edit leaves no empty block or lone call, and no arm has thinking that it would unsign", () => {
  const thinking = { type: "thinking", thinking: "", signature: "sig" };
  const [call, cache_control] = [use("Bash", { command: "ls" }, "t1"), { type: "ephemeral" }];
  const start = [user(OPENING, "Go."), model(thinking, say("Hm."))];
  const messages = [
    ...start,
    user("Next.", { ...say("Use 制表符\r\n  always."), cache_control }),
    model(thinking, call),
    user(result("t1", "use 制表符 always")),
  ];
  const withTools = (...tools) =>
    design(recordedRound("/messages", { ...BODIES["/messages"], tools, messages }), { without: ["use 制表符 always"] });
  expect(withTools({ name: "Bash" }, { type: "web_search_20250305", name: "web_search" }).original).toEqual({
    ...BODIES["/messages"],
    messages: messages.with(1, model(say("Hm."))).with(3, model(call)),
  });
  const { original, changed } = withTools({ name: "Bash" });
  expect(original).toEqual({ ...BODIES["/messages"], messages: messages.with(3, model(call)) });
  expect(changed.messages).toEqual([
    ...start,
    user({ ...say("Next."), cache_control }),
    model(call),
    user(result("t1", "(no content)")),
  ]);
});

test("a file is left out or reworded by its path, and its namesake stays", () => {
  const messages = [user(OPENING, loadedFile("CLAUDE.md", "One.\nTwo."), loadedFile("a/CLAUDE.md", "One."), "Go.")];
  const evidence = recordedRound("/messages", { ...BODIES["/messages"], messages });
  const { changed } = design(evidence, { withoutSource: ["./CLAUDE.md"], replace: "Three." });
  expect(changed.messages[0].content).toEqual(
    messages[0].content.with(1, say("<system-reminder>\nThree.\n\n</system-reminder>")),
  );
  expect(() => design(evidence, { withoutSource: ["b.md"] })).toThrow("It has text from CLAUDE.md, a/CLAUDE.md");
});

test("a verified round is sent with its logged parameters, and a partial one not at all", () => {
  const transcript = new Transcript().prompt("Go.\nNow.");
  const partial = logged(new Transcript().prompt("Go.").response(1, [say("ok")]));
  expect(() => design(partial, { without: ["Go."] })).toThrow("needs an exact or verified round");
  const row = { sessionId: SESSION, shapeHash: "s", timestamp: new Date(START + 1500).toISOString() };
  const [parameters, value] = [{ model: "claude-sonnet-4-5", max_tokens: 99 }, { type: "ephemeral" }];
  transcript.rows.push(
    { ...row, type: "api-request-shape", shape: { system: [say("Be useful.")], tools: [] } },
    {
      ...row,
      type: "api-request",
      id: "l1",
      querySource: "sdk",
      params: { ...parameters, betas: ["a", "b"] },
      keep: 0,
      tail: [messageHash(user("Go.\nNow."))],
      cacheControl: [{ path: ["system", 0], value }],
    },
  );
  const { changed, request } = design(logged(transcript.response(1, [say("ok")], { requestRef: "l1" })), {
    without: ["Go."],
  });
  expect(changed).toEqual({
    ...parameters,
    stream: true,
    system: [{ ...say("Be useful."), cache_control: value }],
    messages: [user("Now.")],
  });
  expect(request.headers).toEqual({ "anthropic-beta": "a,b" });
});

test("thinking is not matched, and an expression cannot hang", () => {
  expect(isMatch(/commit/, [{ type: "thinking", thinking: "commit" }])).toBe(false);
  expect(isMatch(/^(a+)+$/, [say(`${"a".repeat(60)}!`)])).toBeUndefined();
});

test.for([
  ["Bash", "cd /work/shop && git commit -am 'Fix it'", "git commit"],
  ["Bash", "rm -rf build", "rm"],
  ["Edit", "C:\\shop\\a+b.ts", "a\\+b\\.ts"],
  ["TodoWrite", "", "TodoWrite"],
])("for %s %s, what to count starts as %s", ([tool, target, expected]) => {
  expect(likelyExpectation({ tool, target })).toBe(expected);
});
