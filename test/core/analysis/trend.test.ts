import { expect, test } from "vitest";
import { loadTrend } from "../../../db/queries/health";
import { keepScan, scanBefore } from "../../../db/sessions/scans";
import { exchanged, logged, scratchStore, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const PROJECT = "/work/shop";
const [HOUR, DAY] = [3_600_000, 86_400_000];

/** Session `n` starts at hour `n`. */
function session(
  n,
  { files = undefined, version = "2.1.0", system = undefined, model = undefined, denied = false, savedAt = 0 } = {},
) {
  const [id, at] = [`s${n}`, START + n * HOUR];
  const transcript = new Transcript(id, { version }, at).prompt("Go");
  if (denied)
    transcript
      .response(1000 + n, [use("Bash", { command: "rm x" }, `t${n}`)])
      .result(`t${n}`, "Permission to use Bash with command rm x has been denied.", { isError: true });
  transcript.response(n + 1, [say("Done")], { model });
  const snapshot = files && {
    meta: { kind: "snapshot", harness: "claude-code", session: id, at, home: "/home/dev" },
    body: Buffer.from(
      JSON.stringify(
        Object.entries(files).map(([name, text]) => ({
          path: `${PROJECT}/${name}`,
          role: name === "MEMORY.md" ? "memory" : "instructions",
          scope: "project",
          text,
          modifiedAt: savedAt,
        })),
      ),
    ),
  };
  const messages = [{ role: "user", content: "Go" }];
  const wire = system && {
    ...exchanged(n * 3600 + 1, `req_${n + 1}`, messages, modelMessage(n + 1, [say("Done")], model), {
      headers: { "x-claude-code-session-id": id },
    }),
    body: Buffer.from(
      JSON.stringify({ model, system: `${system}\nScratch: /tmp/${id}`, tools: [{ name: "Bash" }], messages }),
    ),
  };
  return [logged(transcript), snapshot, wire].filter(Boolean);
}

const trendIn = (store) => loadTrend(store, PROJECT, START + 30 * DAY).trend;
const textsOfChange = (store, change) => loadTrend(store, PROJECT, START + 30 * DAY).textsOf(change);

test("a change of files is marked when it was saved, with its diff and the figures on either side", () => {
  const savedAt = START + 2.5 * HOUR;
  const store = storeOf([
    ...session(1, { files: { "CLAUDE.md": "Old", "MEMORY.md": "a" }, denied: true }),
    ...session(2, { files: { "CLAUDE.md": "Old", "MEMORY.md": "b" } }),
    ...session(3, { files: { "CLAUDE.md": "New", "MEMORY.md": "c" }, savedAt }),
  ]);
  const { changes, points } = trendIn(store);
  expect(points.map(({ session, figures }) => [session, figures.denials.value])).toEqual([
    ["s1", 50],
    ["s2", 0],
    ["s3", 0],
  ]);
  expect(changes).toMatchObject([
    {
      at: savedAt,
      title: "CLAUDE.md edited",
      before: { denials: { value: expect.closeTo(100 / 3), samples: 2 } },
      after: { denials: { value: 0, samples: 1 } },
    },
  ]);
  expect(textsOfChange(store, changes[0])).toEqual([{ name: "CLAUDE.md", before: "Old", after: "New" }]);
});

test("files that were copied after a session had ended mark no change", () => {
  const store = storeOf([
    ...session(1, { files: { "CLAUDE.md": "Today's" }, savedAt: START + DAY }),
    ...session(2, { files: { "CLAUDE.md": "Then" } }),
  ]);
  expect(trendIn(store).changes).toEqual([]);
});

test("an update of the client is a change only if it changes what the same model is sent", () => {
  const model = "claude-sonnet-4-5";
  const store = storeOf([
    ...session(1, { version: "2.1.0", system: "Be brief.", model }),
    ...session(2, { version: "2.1.1", system: "Be brief.", model }),
    ...session(3, { version: "2.1.2", system: "Be quick.", model: "claude-haiku-4-5" }),
    ...session(4, { version: "2.1.2", system: "Be thorough.", model }),
  ]);
  const { changes } = trendIn(store);
  expect(changes).toMatchObject([{ kind: "client", title: "Claude Code 2.1.1 → 2.1.2", sessions: ["s2", "s4"] }]);
  expect(textsOfChange(store, changes[0])).toEqual([
    {
      name: "System prompt",
      before: expect.stringContaining("Be brief."),
      after: expect.stringContaining("Be thorough."),
    },
  ]);
});

test("many sessions are charted by day", () => {
  const { points } = trendIn(storeOf(Array.from({ length: 70 }, (_, n) => session(n)).flat()));
  expect(points.length).toBeLessThanOrEqual(4);
  expect(points.reduce((total, { figures }) => total + figures.loops.samples, 0)).toBe(70);
});

test("a scan is compared with the last that differed, until a day has passed", () => {
  const store = scratchStore();
  const scan = (at, ...ids) => {
    const made = { project: PROJECT, at, findings: ids.map((id) => ({ id })) };
    keepScan(store, made);
    return scanBefore(store, made)?.at;
  };
  expect([scan(1, "a"), scan(2, "a"), scan(3, "a", "b"), scan(4, "a", "b"), scan(3 + DAY, "a", "b")]).toEqual([
    undefined,
    undefined,
    2,
    2,
    4,
  ]);
});
