import { describe, expect, test } from "vitest";
import { isNewFile } from "../../../core/model/actions";
import { roundDetail } from "../../../core/session/details";
import { writeMarkdown } from "../../../core/sharing/files/markdown";
import { outcomeOf } from "../../../core/views/outcome";
import { loadMasked } from "../../../db/sessions/masked";
import { logged, SESSION, storeOf } from "../../support/evidence";
import { use } from "../../support/model";
import { noise, privateKey } from "../../support/secrets";
import { FAILURE, Work } from "../../support/work";

function callsOf(work) {
  const { session, load } = loadMasked(storeOf([logged(work)]), SESSION);
  return session.rounds.flatMap((round) =>
    roundDetail(round, load).calls.map((detail, index) => ({ ...detail, check: round.toolCalls[index].check })),
  );
}

describe("a check", () => {
  test("comes with what it rests on", () => {
    const work = new Work()
      .run("npm test | tail", FAILURE)
      .run("bun test", "Upload failed\n 9 pass\n 0 fail")
      .run("npx tsc")
      .run("npx tsc | tail")
      .fail("jest", "Exit code 127\nsh: jest: command not found")
      .run("ls");
    expect(callsOf(work).map(({ check, grounds }) => [check, grounds?.basis, grounds?.line])).toEqual([
      ["failed", "summary", "Tests: 1 failed, 1 total"],
      ["passed", "summary", "9 pass · 0 fail"],
      ["passed", "exit", undefined],
      ["passed", "silence", undefined],
      [undefined, "unstarted", "sh: jest: command not found"],
      [undefined, undefined, undefined],
    ]);
  });

  test("is not misled by the client's note of the working folder", () => {
    const work = new Work().run("cd /a && npm run lint; echo $?", "Oh\n1\nShell cwd was reset to /work/shop");
    expect(callsOf(work)).toMatchObject([{ check: "failed", grounds: { basis: "exit" } }]);
  });

  test.for([
    ["TaskOutput", "<status>failed</status>\n<exit_code>1</exit_code>\n<output>\nNo\n</output>", false, "failed"],
    ["TaskOutput", "<status>completed</status>\n<exit_code>0</exit_code>", false, "passed"],
    ["TaskOutput", "<status>running</status>", false, undefined],
    ["TaskOutput", "No task found with ID: b1", true, undefined],
    ["TaskStop", "Successfully stopped task: b1", false, undefined],
  ])("in the background goes by what a later call got: %j", ([tool, result, isError, check]) => {
    const work = new Work()
      .call("Bash", { command: "make", run_in_background: true }, "Command running in background with ID: b1.")
      .call(tool, { task_id: "b1" }, result, isError);
    expect(callsOf(work).map((call) => call.check)).toEqual([check, undefined]);
  });

  test.for([
    ["make", "completed (exit code 0)", "passed"],
    ["make", "failed with exit code 2", "failed"],
    ["make", "failed with exit code 143", undefined],
    ["make | tail", "completed (exit code 0)", undefined],
  ])("in the background goes by the client's notice: %j", ([command, ending, check]) => {
    const notice = (job, words) =>
      `<task-notification>\n<task-id>${job}</task-id>\n<summary>Background command "Build" ${words}</summary>\n</task-notification>`;
    const work = new Work()
      .call("Bash", { command, run_in_background: true }, "Command running in background with ID: b1.")
      .queue("enqueue", notice("b1", ending))
      .queue("enqueue", notice("b2", "failed with exit code 1"));
    expect(callsOf(work)[0].check).toBe(check);
  });
});

describe("the patch of a write", () => {
  function patchOf(toolUseResult) {
    const work = new Work()
      .response(1, [use("Write", { file_path: "/work/shop/a", content: "b\n" })])
      .result("toolu_1_0", "Written.", { toolUseResult: { content: "b\n", structuredPatch: [], ...toolUseResult } });
    return callsOf(work)[0].patch;
  }
  const changed = (lines) => ({ type: "update", structuredPatch: [{ oldStart: 3, newStart: 3, lines }] });

  test("tells a changed file, a new one, an unchanged one and an unknown one apart", () => {
    expect(patchOf(changed(["-a", "+b"]))).toEqual([{ oldStart: 3, newStart: 3, lines: ["-a", "+b"] }]);
    expect(isNewFile(patchOf({ type: "create" }))).toBe(true);
    expect(patchOf({ type: "update", originalFile: "b\n" })).toEqual([]);
    expect(patchOf({ type: "update", originalFile: null })).toBeUndefined();
  });

  test("is what a Markdown export shows, with replace_all and a hidden failure", () => {
    const work = new Work()
      .run("npm test | tail", FAILURE)
      .call("Edit", { file_path: "/work/shop/a", old_string: "x", new_string: "y", replace_all: true }, "Updated.")
      .response(3, [use("Write", { file_path: "/work/shop/a", content: "b\n" })])
      .result("toolu_3_0", "Written.", { toolUseResult: changed([" b", "-gone"]) });
    const contexts = loadMasked(storeOf([logged(work)]), SESSION);
    expect(writeMarkdown(contexts.session, contexts.load, "", outcomeOf(contexts))).toMatch(
      /\*\*check failed\*\*.*Replaces every occurrence.*diff\n@@ -3,2 \+3,1 @@\n b\n-gone\n/s,
    );
  });

  test.for([
    [["DB_PASSWORD=swordfish"]],
    [["- name: DB_PASSWORD", "  value: swordfish"]],
    [["password: |", "  swordfish"]],
    [privateKey([`${noise("key", 55)}swordfish`, "swordfish="]).split("\n")],
  ])("is masked, though only it holds the old text: %j", ([lines]) => {
    const [{ lines: shown }] = patchOf(changed([...lines.map((line) => `-${line}`), "+b"]));
    expect(shown.map((line) => line[0]).join("")).toBe(`${"-".repeat(lines.length)}+`);
    expect(shown.join()).not.toContain("swordfish");
  });
});
