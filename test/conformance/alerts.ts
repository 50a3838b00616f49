// Loop alerts on runs that people labelled, on ordinary work, and on the capture of a loop.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { say, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";

const isLoopAlert = ({ family, level }) => family === "loop" && level === "alert";

/** The tools keep their own names, and no failure is flagged. */
export function transcriptOf({ id, steps }) {
  const transcript = new Transcript(id).prompt("Fix the bug.");
  for (const [index, { tool, args, result }] of steps.entries()) {
    const call = `toolu_${id}_${index}`;
    transcript.response(index + 1, [use(tool, args, call)]).result(call, result ?? "");
  }
  transcript.response(steps.length + 1, [say("That is all.")]);
  // Requests with one id would be taken for copies of each other.
  return String(transcript).replace(/"(req|msg)_(\d+)"/g, `"$1_${id}_$2"`);
}

/** Imports what `prepare` names, and gives what `read` makes of it. */
async function imported(prepare, read = withAlerts) {
  const sandbox = new Sandbox();
  try {
    await sandbox.json("import", ...prepare(sandbox));
    return await read(sandbox);
  } finally {
    await sandbox.dispose();
  }
}

/** From the database, as showing each of a hundred sessions would take a minute. */
async function withAlerts(sandbox) {
  const sessions = await sandbox.json("sessions");
  const database = new Database(join(sandbox.data, "reins.db"));
  const query = database.prepare("select alert from alerts where session = ?").pluck();
  const found = sessions.map(({ id }) => ({ id, alerts: query.all(id).map((alert) => JSON.parse(alert)) }));
  database.close();
  return found;
}

async function checkLabelledRuns(folder, tally) {
  const lines = readFileSync(join(folder, "runs.jsonl"), "utf8").split("\n").filter(Boolean);
  const runs = lines.map((line) => JSON.parse(line));
  const sessions = await imported((sandbox) =>
    runs.map((run) => sandbox.write(`runs/${run.id}.jsonl`, transcriptOf(run))),
  );
  tally.require("labelled runs imported", sessions.length === runs.length, `${sessions.length} of ${runs.length}`);
  const looping = new Set(sessions.filter(({ alerts }) => alerts.some(isLoopAlert)).map(({ id }) => id));
  const repetitions = (run) => run.pair_labels.filter((label) => label === "Repetition").length;
  const alerted = (name, group) => {
    for (const { id } of group) tally.count(name, looping.has(id));
    return group.map(({ id }) => id).filter((id) => looping.has(id));
  };
  const found = alerted(
    "repetitive runs that alert",
    runs.filter((run) => repetitions(run) >= 3),
  );
  const others = alerted(
    "other runs that alert",
    runs.filter((run) => repetitions(run) === 0),
  );
  tally.require("10 or more repetitive runs alert", found.length >= 10, `only ${found}`);
  tally.require("at most 1 other run alerts", others.length <= 1, String(others));
}

async function checkOrdinaryWork(folder, tally) {
  const sessions = await imported(() => [folder]);
  const looping = sessions.filter(({ alerts }) => alerts.some(isLoopAlert)).map(({ id }) => id);
  tally.share("ordinary sessions with a loop alert", looping.length, sessions.length);
  tally.require("at most 3% of ordinary sessions alert", looping.length / sessions.length <= 0.03, String(looping));
}

async function checkCaptures(folder, tally) {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, "transcript")));
  const transcripts = (wanted) => names.filter(wanted).map((name) => join(folder, name, "transcript"));
  const { rounds, alerts } = await imported(
    () => transcripts((name) => name === "doom-loop"),
    (sandbox) => sandbox.onlySession(),
  );
  const loops = alerts.filter(isLoopAlert);
  const fourthFailure = rounds.filter(({ toolCalls }) => toolCalls.some(({ failed }) => failed))[3];
  const isInTime = loops.length === 1 && loops[0].at <= fourthFailure.startedAt;
  tally.require("the doom loop alerts once, by its fourth failure", isInTime, JSON.stringify(loops));
  const others = await imported(() => transcripts((name) => name !== "doom-loop"));
  const raised = others.flatMap((session) => session.alerts.filter(isLoopAlert).map(({ message }) => message));
  tally.require("no other capture has a loop alert", raised.length === 0, raised.join("\n"));
}

/** Each of these has one fault, after a public report. */
async function checkCases(folder, tally) {
  const expectsAlert = (path) => existsSync(path) && /^Right: (an|one \S+) alert/m.test(readFileSync(path, "utf8"));
  const cases = readdirSync(folder).filter((name) => expectsAlert(join(folder, name, "expect.md")));
  const sessions = await imported(() => cases.map((name) => join(folder, name, "transcript")));
  const raised = sessions.map(({ alerts }) => alerts.filter(({ level }) => level === "alert").map(({ kind }) => kind));
  const isRight = raised.length === cases.length && raised.every((kinds) => kinds.length === 1);
  tally.require("each case raises one alert", isRight, JSON.stringify(raised));
}

export async function checkAlerts(sharedFolder, tally) {
  await checkLabelledRuns(join(sharedFolder, "real", "labelled-runs"), tally);
  await checkOrdinaryWork(join(sharedFolder, "real", "claude"), tally);
  await checkCases(join(sharedFolder, "cases"), tally);
  await checkCaptures(join(sharedFolder, "captures", "claude-code"), tally);
}
