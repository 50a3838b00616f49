import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { loadSession } from "../../db/sessions";
import { hooked, logsExport, SESSION } from "../support/evidence";
import { ask, connection, forgetfulModel, roundIds } from "../support/faults";
import { closedAfter, posixTest } from "../support/fixtures";
import { postJson, recordingServer, send } from "../support/http";
import { seededBytes } from "../support/random";
import { storedText } from "../support/stored";

const range = (length) => Array.from({ length }, (_, index) => index);

posixTest(
  "after 50 kills the database is whole, and has all that was acknowledged",
  async ({ sandbox }) => {
    const acknowledged = [];
    const keepSending = async (name, post, onAnswer) => {
      for (let count = 0; ; count++) {
        const mark = `<${name}-${count}>`;
        const answer = await post(mark).catch(() => undefined);
        if (!answer) return;
        if (answer.status !== 200) continue;
        acknowledged.push(mark);
        onAnswer();
        await sleep(10);
      }
    };
    const killOne = async (seed) => {
      const { otlp, pid } = await sandbox.serve(["--no-watch"]);
      const [delay] = seededBytes(seed, 1);
      let timer = null;
      const doom = () => (timer ??= setTimeout(() => process.kill(pid, "SIGKILL"), delay / 2));
      const common = { session_id: `session-${seed}` };
      const postHook = (prompt) =>
        send(`${otlp}/hooks/claude-code`, { body: hooked(0, "UserPromptSubmit", { ...common, prompt }).body });
      const postExport = (request_id) =>
        postJson(`${otlp}/v1/logs`, logsExport([[1, "api_request", { "session.id": common.session_id, request_id }]]));
      // Every second kill comes while the worker is still starting, and the others once it is storing.
      await Promise.all([
        keepSending(`hook-${seed}`, postHook, seed % 2 ? () => {} : doom),
        keepSending(`export-${seed}`, postExport, doom),
      ]);
    };
    const seeds = range(50);
    await Promise.all(
      range(3).map(async () => {
        while (seeds.length > 0) await killOne(seeds.pop());
      }),
    );

    await sandbox.json("sessions");
    expect(connection(sandbox).$client.pragma("integrity_check", { simple: true })).toBe("ok");
    const stored = new Set(storedText(sandbox).match(/<\w+-\d+-\d+>/g));
    expect(acknowledged.filter((mark) => !stored.has(mark))).toEqual([]);
    for (const kind of ["<hook", "<export"])
      expect(acknowledged.filter((mark) => mark.startsWith(kind)).length).toBeGreaterThanOrEqual(25);
  },
  400_000,
);

posixTest(
  "a request that is under way at a kill is a gap in its session, and one that was stored is none",
  async ({ sandbox }) => {
    const [model, silent] = [await forgetfulModel(), await closedAfter(recordingServer(() => {}))];
    const store = connection(sandbox);
    const { proxy, pid, stop } = await sandbox.serve(["--upstream", model.url, "--upstream", `silent=${silent.url}`]);
    const waiting = join(sandbox.data, "waiting");
    const noted = () => readFileSync(join(waiting, readdirSync(waiting)[0]), "latin1");
    await ask(proxy, 1);
    await expect.poll(() => roundIds(loadSession(store, SESSION))).toEqual(["req_1"]);
    const unanswered = ask(`${proxy}/to/silent`, 2).catch(({ code }) => code);
    await expect.poll(() => silent.requests).toHaveLength(1);
    store.$client.exec("begin immediate");
    await ask(proxy, 3, { session: "bystander" });
    await expect.poll(noted).toContain("bystander");
    store.$client.exec("rollback");
    await expect.poll(noted).not.toContain("bystander");
    process.kill(pid, "SIGKILL");
    await stop();
    expect(await unanswered).toBe("ECONNRESET");
    expect((await sandbox.json("show", SESSION)).gaps).toMatchObject([
      { cause: "killed", after: "req_1", message: "1 model request not recorded: Reins was killed." },
    ]);
    const bundle = join(sandbox.root, "session.reins");
    await sandbox.json("export", SESSION, "--out", bundle);
    expect((await sandbox.reins(["import", bundle], { env: { REINS_HOME: join(sandbox.root, "other") } })).code).toBe(
      0,
    );
    const bystander = loadSession(store, "bystander");
    expect([roundIds(bystander), bystander.gaps]).toEqual([["req_3"], undefined]);
  },
);
