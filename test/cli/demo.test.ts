import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { recordingServer, send } from "../support/http";
import { fakeOpener } from "../support/opener";
import { Transcript } from "../support/transcript";

async function get(link, path) {
  const url = Object.assign(new URL(link), { pathname: path });
  return JSON.parse((await send(url, { method: "GET" })).text);
}

posixTest(
  "two demos at once tell the whole story, reach nothing of the user's, and leave nothing",
  async ({ sandbox }) => {
    sandbox.write("home/.claude/projects/p/own.jsonl", String(new Transcript("own").prompt("My own work")));
    const outside = await closedAfter(recordingServer());
    const names = ["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY", "OTEL_EXPORTER_OTLP_ENDPOINT"];
    const env = Object.fromEntries(names.map((name) => [name, outside.url]));
    const opener = fakeOpener(sandbox);
    mkdirSync(join(sandbox.home, "snap"));
    const files = () => readdirSync(sandbox.root, { recursive: true }).sort();
    const before = files();

    const isLinux = process.platform === "linux";
    const [first, second] = await Promise.all([
      sandbox.untilReady(["demo"], { ...env, ...opener.env }, isLinux),
      sandbox.demo(env),
    ]);
    if (isLinux) {
      // A browser from a snap cannot read the temporary folder.
      const file = await opener.opened();
      expect(dirname(dirname(file))).toBe(sandbox.home);
      expect([dirname(file), file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
      expect(readFileSync(file, "utf8")).toContain(`url=${first.dashboard}"`);
    }
    const [folder] = readdirSync(sandbox.env.TMPDIR);
    const reins = async (...args) => {
      const REINS_HOME = join(sandbox.env.TMPDIR, folder, ".reins");
      return JSON.parse((await sandbox.reins([...args, "--json"], { env: { REINS_HOME } })).stdout);
    };
    const sessions = await reins("sessions");
    const scene = (name) => sessions.find(({ id }) => id.startsWith(`demo-${name}-`));
    expect(sessions.filter(({ id }) => !id.startsWith("demo-"))).toEqual([]);
    expect(sessions.flatMap(({ drift }) => drift ?? [])).toEqual([]);
    expect(scene("fix")).toMatchObject({ counts: { rounds: 4 }, channels: ["wire", "otel", "hooks", "transcript"] });
    expect(scene("compaction").counts.compactions).toBe(1);
    expect(scene("long").counts.rounds).toBe(300);
    const calls = (await reins("show", "demo-denial")).rounds.flatMap(({ toolCalls }) => toolCalls);
    expect(calls.filter(({ outcome }) => outcome === "denied").map(({ decision }) => decision)).toMatchObject([
      { by: "rule", rule: "Read(./.env)" },
      { by: "rule", source: { hook: expect.stringContaining("guard-staging.mjs") } },
    ]);
    expect((await reins("show", "demo-loop")).alerts).toContainEqual(
      expect.objectContaining({ family: "loop", level: "alert" }),
    );
    expect((await reins("why", "While the payment migration lasts")).hits).toMatchObject([
      { session: scene("rule").id, source: { path: expect.stringMatching(/checkout\.md$/), line: 8 } },
    ]);

    expect(await first.stop()).toMatchObject({ code: 0, stderr: "" });
    expect(await get(second.dashboard, "/api/sessions")).toMatchObject({
      listing: { listed: sessions.length },
      overview: { counts: { alert: 3, denial: 2, hook: 1, gap: 0, health: 1 } },
    });
    process.kill(second.pid, "SIGKILL");
    await expect.poll(files).toEqual(before);
    expect(outside.requests).toEqual([]);
  },
);
