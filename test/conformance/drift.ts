// A real capture, as a later client might have made it: with a row renamed and a reminder reworded.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHANNELS } from "../../core/model/channels";
import { Sandbox } from "../support/sandbox";
import { loadCapture } from "./captures";
import { json } from "./in-process";
import { play } from "./play";

const CAPTURE = "claude-code-2.1.358/rule-sources";
const CHANGES = [
  ['"type":"hook_additional_context"', '"type":"added_context"'],
  ["The following skills are available for use", "You can use these skills"],
  ["UserPromptSubmit hook additional context:", "Context added on UserPromptSubmit:"],
  ["As you answer the user's questions", "While you answer"],
  ["2.1.358", "2.9.0"],
];

function changedCapture(root, sandbox) {
  const folder = join(sandbox.root, "capture");
  cpSync(join(root, "captures", CAPTURE), folder, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
    const source = readFileSync(join(folder, name), "utf8");
    writeFileSync(
      join(folder, name),
      CHANGES.reduce((changed, [before, after]) => changed.replaceAll(before, after), source),
    );
  }
  return loadCapture(folder, join(sandbox.root, "bodies"));
}

async function checkChannels(root, channels, expected, tally) {
  const sandbox = new Sandbox();
  const capture = changedCapture(root, sandbox);
  tally.faults.push(...(await play(sandbox, [capture], { channels, bodyFolder: join(sandbox.root, "bodies") })));
  const { versions } = (await sandbox.json("doctor")).drift;
  const [{ version, newerThan, signs = [] } = {}] = versions;
  const found = signs.map(({ kind, name }) => [kind, name].join(" ").trim());
  const label = `${channels}: ${JSON.stringify(versions)}`;
  tally.require("a newer client is named", versions.length === 1 && version === "2.9.0" && Boolean(newerThan), label);
  for (const sign of expected) tally.require("changes are reported", found.includes(sign), `${sign} by ${label}`);

  const { rounds } = json(sandbox, "show", json(sandbox, "sessions")[0].id);
  const { pieces } = json(sandbox, "context", rounds.findLast(({ kind }) => kind === "main").id);
  for (const [words, truth] of [
    ["Context added on UserPromptSubmit:", "hook"],
    ["MARK-SKILL-DESC", "skill"],
    ["While you answer", "harness"],
    ["MARK-PROJECT-MD", "instructions"],
  ]) {
    const { source, certainty } = pieces.find(({ text }) => text.includes(words));
    const isRight = [truth, "unknown"].includes(source.kind);
    const label = `${channels}: ${words} is ${certainty} to be ${source.kind}`;
    tally.require("no wrong source", isRight, label);
  }
  await sandbox.dispose();
}

export async function checkDrift(root, tally) {
  const logged = ["row attachment/added_context", "text skill_listing", "text session_context"];
  await checkChannels(root, CHANNELS, logged, tally);
  await checkChannels(root, ["transcript"], logged, tally);
  await checkChannels(root, ["wire"], ["text"], tally);
}
