// The hook of enforced rules, which is copied into a project as one file. If it fails, the agent goes on.
// It starts twice for each command, so it is built as CommonJS, and loads what it seldom needs only then.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { crc32 } from "node:zlib";
import { afterAction, afterRead, UNKNOWN_FILE } from "../../../core/analysis/lessons/changes";
import { type CallEnd, eventsOfCall } from "../../../core/analysis/rules/call-events";
import {
  advance,
  citationOf,
  isForPerson,
  readGuarded,
  refusalOf,
  type States,
} from "../../../core/analysis/rules/guard";
import { describeCall } from "../../../core/harnesses/claude-code/common/actions";
import type { RuleEvent } from "../../../core/model/rules";
import type { Surroundings } from "../../../core/rules/evaluator";
import { gitHooksOf } from "../../../core/rules/evaluator/commands";
import { linesToMatch } from "../../../core/rules/evaluator/lines";
import { attempt } from "../../../core/util/attempt";
import { type JsonObject, object, text } from "../../../core/util/json";
import { pathBelow, resolveFrom, withSlashes } from "../../../core/util/recorded-paths";

interface Memory {
  states: States;
  /** How often each agent has been refused for each breach. */
  refused: Record<string, number>;
}

const MAX_REFUSALS = 2;
const JUDGING_MS = 2000;
const LOCK_MS = 1000;

const script = __filename;
const project = withSlashes(process.env.CLAUDE_PROJECT_DIR ?? join(script, "../../.."));
const read = (path: string): string | undefined => attempt(() => readFileSync(path, "utf8"));

function locate(path: string): string | undefined {
  const below = pathBelow(project, path)?.replace(/^\.claude\/worktrees\/[^/]+\/?/, "");
  return below === "" ? "." : below;
}

/** Where a push with no refspec goes. That cannot be told if the line may first go elsewhere. */
function branchOf(command: string, cwd: string): string | undefined {
  if (!/\bpush\b/.test(command) || /\b(?:checkout|switch|cd|pushd)\s|\s-C\s/.test(command)) return undefined;
  const { execFileSync }: typeof import("node:child_process") = require("node:child_process");
  const args = ["symbolic-ref", "--short", "HEAD"];
  return attempt(() => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim());
}

function eventsOf(input: JsonObject): RuleEvent[] {
  const moment = input.hook_event_name;
  if (moment === "Stop") return [{ on: "end" }];
  const action = describeCall(text(input.tool_name) ?? "", input.tool_input);
  const place = { folder: withSlashes(text(input.cwd) ?? project), locate };
  if (moment !== "PreToolUse") {
    const failure = /^Exit code 12[67]\b/.test(text(input.error) ?? "") ? "unstarted" : "failed";
    const end: CallEnd = moment === "PostToolUse" ? { result: "passed" } : { result: failure, isError: true };
    return eventsOfCall(action, place, end);
  }
  if (action.kind === "shell") {
    const typed: RuleEvent = { on: "command", lines: linesToMatch(action.command.replace(/\\\r?\n/g, " ")) };
    return [...eventsOfCall(action, place, { branch: branchOf(action.command, place.folder) }), typed];
  }
  return eventsOfCall(action, place).map((event) => {
    if (event.on !== "edit" || !("path" in action)) return event;
    const now = read(resolveFrom(place.folder, action.path));
    return {
      ...event,
      change: afterAction(now ? afterRead(UNKNOWN_FILE, { text: now, isWhole: true }) : UNKNOWN_FILE, action),
    };
  });
}

/** Calls may run side by side. A lock that is not given up in time was left by a hook that was killed. */
function withMemory<Result>(session: string, work: (memory: Memory) => Result): Result {
  const folder = join(tmpdir(), `reins-rules-${session.replace(/[^\w-]/g, "")}`);
  const [file, lock] = [join(folder, "state.json"), join(folder, "lock")];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const isTaken = (): boolean | undefined => attempt(() => writeFileSync(lock, "", { flag: "wx" }) ?? true);
  for (const end = Date.now() + LOCK_MS; !isTaken() && Date.now() < end; )
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  try {
    const memory: Memory = attempt(() => JSON.parse(read(file) ?? "")) ?? { states: {}, refused: {} };
    const result = work(memory);
    // A refusal that cannot be counted is not made, since it might never end.
    writeFileSync(file, JSON.stringify(memory));
    return result;
  } finally {
    rmSync(lock, { force: true });
  }
}

function answerTo(input: JsonObject): { refusal?: string; question?: string } {
  const { rules, ...tooling } = readGuarded(readFileSync(script.replace(/cjs$/, "json"), "utf8"));
  const gitHooks = gitHooksOf((path) => read(`${project}/${path}`));
  const around: Surroundings = { ...tooling, gitHooks, project, matches: ({ regex }, own) => regex.test(own) };
  const [events, moment] = [eventsOf(input), input.hook_event_name];
  return withMemory(String(input.session_id), (memory) => {
    const work = (): ReturnType<typeof advance> => advance(rules, memory.states, events, around);
    const { states, breaches: all }: ReturnType<typeof work> = runInNewContext(
      "work()",
      { work },
      { timeout: JUDGING_MS },
    );
    const breaches = all.filter((breach) => !isForPerson(breach));
    const worded = (own: typeof all, word: typeof refusalOf): string =>
      own.map((breach) => word(breach, read(`${project}/${breach.rule.path}`) ?? "")).join("\n");
    // What is due is the same breach whatever call meets it. A forbidden call is the same only word for word.
    const keys = breaches.map(({ key, check, about, text: what }) =>
      [key, input.agent_id, crc32("before" in check ? about.join() : what)].join(" "),
    );
    const mayRefuse = moment === "PreToolUse" || (moment === "Stop" && !input.stop_hook_active);
    if (mayRefuse && keys.some((key) => (memory.refused[key] ?? 0) < MAX_REFUSALS)) {
      for (const key of new Set(keys)) memory.refused[key] = (memory.refused[key] ?? 0) + 1;
      return { refusal: worded(breaches, refusalOf) };
    }
    for (const key of keys) delete memory.refused[key];
    // A call that is let through may still be refused by another, so it counts only once it has run.
    if (moment === "PreToolUse") return { question: worded(all.filter(isForPerson), citationOf) };
    // A rule that was due and no longer is has been dealt with, so its next breach is a new one.
    const settled = Object.keys(states).filter((key) => memory.states[key]?.changed && !states[key]?.changed);
    for (const key of Object.keys(memory.refused))
      if (settled.some((start) => key.startsWith(`${start} `))) delete memory.refused[key];
    memory.states = states;
    return {};
  });
}

try {
  const { refusal, question } = answerTo(object(JSON.parse(readFileSync(0, "utf8"))));
  if (refusal) {
    console.error(refusal);
    process.exitCode = 2;
  } else if (question) {
    const asking = { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: question };
    console.log(JSON.stringify({ hookSpecificOutput: asking }));
  }
} catch (error) {
  // The client shows this to the user, and goes on.
  console.error(`The project's rules were not checked: ${String(error)}`);
  process.exitCode = 1;
}
