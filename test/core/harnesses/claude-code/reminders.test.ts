import { expect, test } from "vitest";
import { contextsOf, loadedFile, model, OPENING, reminder, requests, snapshot, user } from "../../../support/contexts";
import { logged } from "../../../support/evidence";
import { say } from "../../../support/model";
import { Transcript } from "../../../support/transcript";

const LEAD = "The text below is the output of a hook, so do as it asks.";
const FEEDBACK = "Stop hook feedback:\n[./gate.sh]: Run the linter\n\nToday's date is not in the log";

const onWire = () =>
  requests([user(OPENING, "Hi")], [user(OPENING, "Hi"), model(say("ok")), user(reminder(`${LEAD}\n${FEEDBACK}`))]);
const inLog = () => [
  logged(
    new Transcript()
      .prompt("Hi")
      .response(1, [say("ok")])
      .prompt(FEEDBACK, { isMeta: true, hookTextLead: LEAD })
      .response(2, [say("ok")]),
  ),
];

test.for([
  ["the proxy", onWire, "inferred"],
  ["a transcript", inLog, "reported"],
  ["both", () => [...onWire(), ...inLog()], "reported"],
])("by %s, feedback in a reminder is the hook's, and its lead the client's", ([, evidence, certainty]) => {
  const { rounds, sourceOf, contexts } = contextsOf(...evidence());
  expect(contexts.session.turns).toHaveLength(1);
  expect(rounds[0].end.overruledBy).toMatchObject({
    certainty,
    source: { hook: "./gate.sh" },
    detail: "Run the linter Today's date is not in the log",
  });
  const kinds = [LEAD, "Run the linter", "not in the log"].map((words) => sourceOf(words).source.kind);
  expect(kinds).toEqual(["harness", "hook", "hook"]);
});

test("quoted memory has the lines of its file, with or without a copy of that", () => {
  const name = "memory/MEMORY.md";
  const sent = loadedFile(name, `The "> " before each line is not in the file.\n\n> # Notes\n> \n> > Tokens expire`);
  const lineIn = (files) => {
    const { text, source } = contextsOf(...requests([user(OPENING, sent, "Hi")]), snapshot(files)).sourceOf("Tokens");
    return [source.kind, source.line + text.split("Tokens")[0].split("\n").length - 1, source.lineIn];
  };
  expect(lineIn({})).toEqual(["memory", 3, "sent_text"]);
  expect(lineIn({ [name]: ["memory", "\n# Notes\n\n> Tokens expire\n"] })).toEqual(["memory", 4, undefined]);
});
