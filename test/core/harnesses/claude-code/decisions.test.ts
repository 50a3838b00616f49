import { expect, test } from "vitest";
import { sharesOf } from "../../../../core/session/deciders/tally";
import { logged, sessionOf } from "../../../support/evidence";
import { use } from "../../../support/model";
import { Transcript } from "../../../support/transcript";
import { Work } from "../../../support/work";

function decide(tool, text, fields, entrypoint = "cli") {
  const transcript = new Transcript("session-a", { entrypoint })
    .prompt("Go")
    .response(1, [use(tool, {}, "t")])
    .result("t", text, fields);
  const { outcome, decision } = sessionOf(logged(transcript)).rounds[0].toolCalls[0];
  return `${outcome} ${decision.by} ${decision.mechanism} ${decision.certainty}`;
}

const accepted = (source, rest = {}) => ({ permissionDecision: { decision: "accept", source, ...rest } });
const rejected = (source, toolDenialKind, rest = {}) => ({
  isError: true,
  toolDenialKind,
  permissionDecision: { decision: "reject", source, ...rest },
});

test.for([
  [
    "a saved rule is no person",
    accepted("user_permanent", { reasonType: "rule" }),
    "ran rule permission_rule reported",
  ],
  ["a person's yes", accepted("user_permanent"), "ran human permission_prompt reported"],
  [
    "a wildcard cannot be told from the read-only list",
    accepted("config", { reasonType: "subcommandResults" }),
    "ran rule unknown inferred",
  ],
  ["the classifier's yes", accepted("config", { reasonType: "classifier" }), "ran mixed classifier reported"],
  [
    "user-rejected with nobody there",
    rejected("config", "user-rejected", { reasonCode: "rule:projectSettings" }),
    "denied rule no_approver reported",
  ],
  [
    "permission-rule from a hook",
    rejected("hook", "permission-rule", { reasonType: "hook" }),
    "denied rule hook reported",
  ],
  [
    "a deny rule",
    rejected("config", "permission-rule", { reasonType: "rule", reasonCode: "rule:userSettings" }),
    "denied rule permission_rule reported",
  ],
  [
    "plan mode",
    rejected("config", "user-rejected", { reasonCode: "mode:plan" }),
    "denied rule permission_mode reported",
  ],
  ["no verdict", rejected("config", "automode-unavailable"), "denied rule classifier_unavailable reported"],
])("%s", ([_name, fields, expected]) => {
  expect(decide("Bash", "text", fields)).toBe(expected);
});

test("under an SDK, the answer at the prompt is the host's", () => {
  expect(decide("Bash", "no", rejected("user_reject", "permission-rule"), "sdk-ts")).toBe(
    "denied host can_use_tool inferred",
  );
});

test("an older transcript is judged by its wording, but never by what a tool printed", () => {
  const refusal = "The user doesn't want to proceed with this tool use.";
  expect(decide("Edit", refusal, { isError: true })).toBe("denied human permission_prompt inferred");
  expect(decide("Edit", "<tool_use_error>String not found</tool_use_error>", { isError: true })).toBe(
    "invalid rule input_validation inferred",
  );
  expect(decide("Read", refusal, {})).toBe("ran unknown unknown inferred");
  expect(decide("Bash", `Exit code 1\n${refusal}`, { isError: true })).toBe("ran unknown unknown inferred");
});

test("an end that a hook overruled is not counted as the end of a turn", () => {
  const work = new Work().answer("Done").block("Stop", "Run the tests").answer("Done now");
  expect(sharesOf(sessionOf(logged(work))).filter(({ by }) => by === "model" || by === "rule")).toEqual([
    { by: "rule", phrase: "overruled 1 end" },
  ]);
});
