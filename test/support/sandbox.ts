// A scratch home and an environment built from nothing, so that no test can see the machine's own client or keys.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const REINS = join(ROOT, "dist", "reins.js");
export const DUMMY_KEY = "dummy-key-for-the-scripted-model-0001";

const INHERITED = ["PATH", "SystemRoot", "ComSpec", "PATHEXT"];
/** Nothing listens on the discard port, so a request that a test did not expect goes nowhere. */
const NOWHERE = "http://127.0.0.1:9";

export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "reins-test-")));
  home = join(this.root, "home");
  data = join(this.root, "data");
  project = join(this.root, "shop");
  config = join(this.home, ".claude");
  env = {
    ...Object.fromEntries(INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
    HOME: this.home,
    USERPROFILE: this.home,
    TMPDIR: join(this.root, "tmp"),
    REINS_HOME: this.data,
    REINS_MANAGED_SETTINGS_DIR: join(this.root, "managed"),
    CLAUDE_CONFIG_DIR: this.config,
    CODEX_HOME: join(this.home, ".codex"),
    COPILOT_HOME: join(this.home, ".copilot"),
    DSH_HOME: join(this.home, ".dsh"),
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: NOWHERE,
    OPENAI_BASE_URL: NOWHERE,
    DEEPSEEK_BASE_URL: NOWHERE,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    npm_config_update_notifier: "false",
  };
  children = new Set();
  browsers = new Set();

  constructor(public reinsCommand = [process.execPath, REINS]) {
    for (const folder of [this.config, this.project, this.env.TMPDIR]) mkdirSync(folder, { recursive: true });
  }

  /** Writes a file, relative to the sandbox. Anything but text and bytes is written as JSON. */
  write(name, content, mode?) {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      { mode },
    );
    return path;
  }

  /** Starts any program in the project folder. */
  spawn([program, ...args], env = {}) {
    const child = spawn(program, args, { cwd: this.project, env: { ...this.env, ...env } });
    const [out, err] = [[], []];
    child.stdout.on("data", (chunk) => out.push(chunk));
    child.stderr.on("data", (chunk) => err.push(chunk));
    const stderr = () => Buffer.concat(err).toString();
    const done = once(child, "close").then(([code, signal]) => {
      this.children.delete(started);
      const bytes = Buffer.concat(out);
      return { code, signal, bytes, stdout: bytes.toString(), stderr: stderr() };
    });
    const started = { child, done, stderr };
    this.children.add(started);
    return started;
  }

  start(args, env = {}) {
    return this.spawn([...this.reinsCommand, ...args], env);
  }

  reins(args, { env = {}, input = "" } = {}) {
    const { child, done } = this.start(args, env);
    child.stdin.end(input);
    return done;
  }

  async json(...args) {
    const { code, stdout, stderr } = await this.reins([...args, "--json"]);
    if (code !== 0) throw new Error(`reins ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async onlySession() {
    const sessions = await this.json("sessions");
    if (sessions.length !== 1) throw new Error(`Expected one session, found ${sessions.length}`);
    return this.json("show", sessions[0].id);
  }

  serve(args = [], env = {}) {
    return this.untilReady(["serve", "--port", "0", "--proxy-port", "0", "--otlp-port", "0", ...args], env);
  }

  demo(env = {}) {
    return this.untilReady(["demo"], env);
  }

  async untilReady([command, ...args], env, opens = false) {
    const { child, done, stderr } = this.start([command, "--json", ...(opens ? [] : ["--no-open"]), ...args], env);
    const failed = done.then((result) => Promise.reject(new Error(`reins ${command} exited: ${result.stderr}`)));
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
    const stop = () => {
      child.kill("SIGTERM");
      return done;
    };
    return { ...JSON.parse(line), pid: child.pid, stop, stderr };
  }

  async dispose() {
    for (const browser of this.browsers) await browser.close();
    for (const { child, done } of this.children) {
      child.kill("SIGTERM");
      await done;
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
