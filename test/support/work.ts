// An agent's work as a transcript, a round to each step.

import { logged, sessionOf } from "./evidence";
import { say, use } from "./model";
import { Transcript } from "./transcript";

export const FAILURE = "Exit code 1\nFAIL auth.test.ts\n  Expected: true\n  Received: false\nTests: 1 failed, 1 total";
export const SUCCESS = "PASS auth.test.ts\nTests: 1 passed, 1 total";

export class Work extends Transcript {
  round = 0;

  constructor() {
    super();
    this.prompt("Fix the tests");
  }

  /** One round that makes all these calls, each `[tool, input, result, isError]`. */
  together(calls, fields = {}) {
    const round = ++this.round;
    this.response(
      round,
      calls.map(([tool, input]) => use(tool, input)),
      fields,
    );
    for (const [index, [, , result, isError]] of calls.entries())
      this.result(`toolu_${round}_${index}`, result, { isError, ...fields });
    return this;
  }

  call(tool, input, result, isError = false) {
    return this.together([[tool, input, result, isError]]);
  }

  run(command, result = "") {
    return this.call("Bash", { command, description: `Step ${this.round}` }, result);
  }

  fail(command = "npm test", result = FAILURE) {
    return this.call("Bash", { command }, result, true);
  }

  read(name, text, range = {}) {
    return this.call("Read", { file_path: `/work/shop/${name}`, ...range }, `1\t${text}`);
  }

  edit(before, after, name = "auth.ts") {
    const file_path = `/work/shop/${name}`;
    return this.call("Edit", { file_path, old_string: before, new_string: after }, `${file_path} has been updated.`);
  }

  write(content, name = "auth.ts") {
    return this.call("Write", { file_path: `/work/shop/${name}`, content }, "File written.");
  }

  answer(text) {
    return this.response(++this.round, [say(text)]);
  }

  /** A hook blocks after the last call, or at the end of the turn. */
  block(hookEvent, blockingError) {
    const toolUseID = hookEvent === "Stop" ? `stop-${this.round}` : `toolu_${this.round}_0`;
    const blocking = { blockingError, command: "check.sh" };
    return this.attach({
      type: "hook_blocking_error",
      hookName: hookEvent,
      hookEvent,
      toolUseID,
      blockingError: blocking,
    });
  }

  compact() {
    return this.add({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "auto" } });
  }

  notify(summary) {
    return this.prompt(`<task-notification><summary>${summary}</summary></task-notification>`);
  }

  times(count, step) {
    for (let index = 0; index < count; index++) step(this, index);
    return this;
  }

  alerts(kind?) {
    return sessionOf(logged(this)).alerts.filter((alert) => !kind || alert.kind === kind);
  }

  loops() {
    return this.alerts().filter(({ family, level }) => family === "loop" && level === "alert");
  }

  kinds() {
    return this.loops().map(({ kind }) => kind);
  }
}

export const repeat = (count, step) => new Work().times(count, step);
