import { expect, test } from "vitest";
import { catchUp, indexSteps } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { recentProblems } from "../../db/queries/status";
import { loadSession } from "../../db/sessions";
import { exchanged, exported, hooked, logged, scratchStore } from "../support/evidence";
import { modelMessage, say, use } from "../support/model";
import { seededBytes } from "../support/random";
import { Transcript } from "../support/transcript";

const ODD = [null, true, -1, 1e308, "", "\ud800", "__proto__", [], [null], {}, { type: {} }, { toString: 1 }];
const LS = use("Bash", { command: "ls" }, "t1");
const CALL = { tool_name: "Bash", tool_input: LS.input, tool_use_id: "t1" };
const MESSAGES = [
  { role: "user", content: [say("List")] },
  { role: "assistant", content: [LS] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: [say("a.ts")] }] },
];
const reply = JSON.stringify(modelMessage(2, [say("Done"), LS]));
const EVIDENCE = [
  logged(
    new Transcript()
      .prompt("List")
      .response(1, [say("Looking"), LS])
      .result("t1", "a.ts"),
  ),
  exchanged(4, "req_2", MESSAGES, undefined, { reply, responseHeaders: [] }),
  hooked(3, "PostToolUse", { ...CALL, tool_response: { stdout: "a.ts" } }),
  exported([2, "api_request", { request_id: "req_1", input_tokens: 1 }]),
];

test("values of the wrong type stop neither deriving nor indexing, and cost no other session", () => {
  const store = scratchStore();
  for (let seed = 0; seed < 100; seed++) {
    let count = 0;
    const spoil = (key, value) => {
      const [chance, choice] = seededBytes(`${seed}:${count++}`, 2);
      return key && chance < 12 ? ODD[choice % ODD.length] : value;
    };
    const own = (text) => text.replace(/session-a|req_\d|msg_\d/g, `$&-${seed}`);
    const spoiled = (bytes) =>
      Buffer.from(own(String(bytes)).replace(/.+/g, (line) => JSON.stringify(JSON.parse(line, spoil))));
    for (const { meta, body, reply } of EVIDENCE)
      storeEvidence(store, {
        meta: JSON.parse(own(JSON.stringify(meta))),
        body: spoiled(body),
        reply: reply && spoiled(reply),
      });
  }
  storeEvidence(store, logged(new Transcript("sound").prompt("Hi").response(9, [say("Hello")])));
  catchUp(store);
  Array.from(indexSteps(store));
  expect(loadSession(store, "sound")).toMatchObject({ rounds: [{ text: "Hello" }] });
  expect(recentProblems(store, 9999).filter((problem) => problem.startsWith("Could not assemble"))).toEqual([]);
});
