import { expect, test } from "vitest";
import { findOccurrence } from "../../../core/analysis/prove/occurrence";
import { seekOccurrence } from "../../../db/queries/occurrence";
import { loadContexts } from "../../../db/sessions/contexts";
import { indexed, loadedFile, OPENING, user } from "../../support/contexts";
import { exchanged, SESSION, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";

const RULES = `Run the tests after every change.
Commit when you are done.
每次修改后运行 \`make lint\`。
Note each fix in the changelog.
End with "Over and out".
Read slowly, and be polite.`;
const bash = (command) => use("Bash", { command });
const RESPONSES = [
  bash("npm test"),
  use("Read", { file_path: "/work/shop/a.ts" }),
  bash("npm run build"),
  bash("cd web && npm test -- -u"),
  bash("make lint"),
  use("Edit", { file_path: "/work/shop/CHANGELOG.md" }),
  bash("git add . && git commit -m x"),
  bash("npm test"),
  say("Over and out"),
  say("Bye"),
];

test("an experiment opens on the first round that had the text and acted on it", () => {
  const evidence = RESPONSES.map((block, index) => {
    const rules = index > 0 ? [loadedFile("CLAUDE.md", RULES)] : [];
    return exchanged(
      index + 1,
      `req_${index + 1}`,
      [user(OPENING, ...rules, `Step ${index}`)],
      modelMessage(index + 1, [block]),
    );
  });
  const contexts = loadContexts(storeOf(evidence), SESSION);
  const found = (text, expect = "") =>
    findOccurrence({ without: [text], expect }, contexts, contexts.session.rounds.at(-1));
  expect(found("after every change")).toEqual({ round: "req_4", expect: "npm test", times: 3 });
  expect(found("Commit when")).toMatchObject({ round: "req_7", expect: "git commit" });
  expect(found("每次修改后")).toMatchObject({ round: "req_5", expect: "make lint" });
  expect(found("Note each fix")).toMatchObject({ round: "req_6", expect: "CHANGELOG\\.md" });
  expect(found("End with")).toMatchObject({ round: "req_9", expect: "Over and out" });
  expect(found("be polite")).toBeUndefined();
  expect(found("be polite", "build")).toMatchObject({ round: "req_3" });
});

test("where the latest session never acted on the text, an earlier one that did is opened", () => {
  const session = (second, id, block, rules = RULES) =>
    exchanged(second, `req_${id}`, [user(OPENING, loadedFile("CLAUDE.md", rules), id)], modelMessage(second, [block]), {
      headers: { "x-claude-code-session-id": id },
    });
  const { store } = indexed(
    session(1, "obeyed", bash("make lint")),
    session(900, "untold", bash("make lint"), "Be brief."),
    session(1800, "latest", say("Hello")),
  );
  const found = (text) => seekOccurrence(store, { round: "req_latest", without: [text], expect: "" });
  expect(found("每次修改后")).toEqual({ round: "req_obeyed", expect: "make lint", times: 1 });
  expect(found("be polite")).toBeUndefined();
});
