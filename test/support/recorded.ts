// Sessions recorded in a sandbox's project, each an hour after the last, and scans that draw on them.

import { utimesSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { harnessFiles } from "../../collector/harnesses/claude-code/harness-files";
import { THIS_DISK } from "../../collector/system/disk";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { historyOf } from "../../db/sessions/health";
import { logged, scratchStore } from "./evidence";
import { scanOf } from "./health";
import { say, use } from "./model";
import { Transcript } from "./transcript";

const HOUR = 3_600_000;

/** Long ago, as a scan goes by the last session and not by today. */
const FIRST_HOUR = new Date(2025, 2, 9).getTime();
/** How findings name their period, while the sessions take less than a day. */
export const SPAN = "the 30 days up to 9 Mar 2025";

class Sitting extends Transcript {
  round = 0;

  reply(block) {
    const name = `${this.id}-${++this.round}`;
    const blocks = [block.type === "tool_use" ? { ...block, id: `call-${name}` } : block];
    this.response(this.round, blocks, { requestId: `req-${name}` });
    this.rows.at(-1).message.id = `msg-${name}`;
    return this;
  }

  call(tool, input, fields = {}, result = `ok ${this.round}`) {
    return this.reply(use(tool, input)).result(`call-${this.id}-${this.round}`, result, fields);
  }

  run(command, fields?, result?) {
    return this.call("Bash", { command }, fields, result);
  }

  edit(name, new_string = `b${this.round}`) {
    return this.call("Edit", { file_path: join(this.common.cwd, name), old_string: "a", new_string });
  }

  /** What a hook at the last call left in the transcript. */
  hook(type, command, fields = {}) {
    const toolUseID = `call-${this.id}-${this.round}`;
    return this.attach({ type, hookEvent: "PostToolUse", hookName: "PostToolUse:Edit", toolUseID, command, ...fields });
  }

  told(attachment, text) {
    return this.attach(attachment, { rendered: [{ content: `<system-reminder>\n${text}\n</system-reminder>` }] });
  }

  loaded(name, content) {
    const path = join(this.common.cwd, name);
    const files = [{ path, type: "Project", content }];
    return this.told({ type: "instructions", files }, `Contents of ${path} (project instructions):\n\n${content}`);
  }

  answer(text = "That is all.") {
    return this.reply(say(text));
  }
}

export class Recording {
  store = scratchStore();
  clock = FIRST_HOUR;
  sittings = [];

  constructor(
    public sandbox,
    files = {},
  ) {
    for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
    this.write(files);
  }

  /** Between two sessions. */
  write(files, mode = 0o755) {
    for (const [name, content] of Object.entries(files)) {
      const time = new Date(this.clock + HOUR / 2);
      utimesSync(this.sandbox.write(`shop/${name}`, content, mode), time, time);
    }
    return this;
  }

  /** A session that was not watched has no snapshot of its own time. */
  sessions(count, work, { isWatched = true } = {}) {
    for (let index = 0; index < count; index++) {
      this.clock += HOUR;
      const common = { cwd: this.sandbox.project, entrypoint: "cli" };
      const sitting = new Sitting(`s${this.sittings.length + 1}`, common, this.clock);
      work(sitting.prompt("Go on"), index);
      this.keep(sitting);
      if (isWatched) this.snapshot(sitting, this.clock);
    }
    return this;
  }

  keep(sitting) {
    this.sittings.push(sitting);
    storeEvidence(this.store, logged(sitting));
  }

  snapshot({ id }, at) {
    const { config, project, home } = this.sandbox;
    const body = Buffer.from(JSON.stringify(harnessFiles(THIS_DISK, project, [], config)));
    storeEvidence(this.store, { meta: { kind: "snapshot", harness: "claude-code", session: id, at, home }, body });
  }

  /** Copies the last session's rows under a new id, as the client does. */
  fork() {
    const fork = new Sitting(`s${this.sittings.length + 1}`);
    fork.rows = this.sittings.at(-1).rows.map((row) => ({ ...row, sessionId: fork.id }));
    this.keep(fork);
    this.snapshot(fork, this.clock);
    return this;
  }

  scan() {
    catchUp(this.store);
    return scanOf(this.sandbox, {}, historyOf(this.store, this.sandbox.project.replaceAll("\\", "/"), Date.now()));
  }

  findings(check) {
    return this.scan().findings.filter((finding) => finding.check === check);
  }
}
