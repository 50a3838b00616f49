import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { makeFiveLayer } from "../support/five-layer";
import { closedAfter, posixTest } from "../support/fixtures";
import { recordingServer } from "../support/http";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [
    name,
    statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), "utf8"),
  ]);

posixTest("the example's cases are run in copies that behave as the project does", async ({ sandbox }) => {
  makeFiveLayer(sandbox);
  sandbox.write(`home/.claude/projects/${sandbox.project.replace(/\W/g, "-")}/memory/MEMORY.md`, "Tea sells best.");
  const commit = "git init && git add . && git -c user.name=a -c user.email=a@example.com commit -m First";
  await sandbox.spawn(["sh", "-c", commit]).done;
  const before = contentsOf(sandbox.project);
  const [cart, rates] = ["src/cart/cart.js", "src/money/rates.json"];
  const test = [use("Bash", { command: "npm test" })];
  const discounted =
    "export const discounted = (cart, off) => share(subtotal(cart), 1e4 - off);\nexport function total";
  const model = await closedAfter(
    scriptedModel([
      [use("Read", { file_path: cart })],
      [use("Edit", { file_path: cart, old_string: "export function total", new_string: discounted })],
      test,
      [say("Done.")],
      [use("Write", { file_path: "src/money/france.js", content: "\nexport const FR = 2000;\n" })],
      [use("Write", { file_path: rates, content: "{}" })],
      [use("Write", { file_path: join(sandbox.project, "stray.js"), content: "" })],
      [say("Done.")],
    ]),
  );
  const bin = dirname(sandbox.write("bin/claude", `#!/bin/sh\nexec "${CLAUDE}" "$@"\n`, 0o755));
  const { code, stdout, stderr } = await sandbox.reins(["eval", "--json"], {
    env: { ANTHROPIC_BASE_URL: model.url, PATH: `${bin}:${sandbox.env.PATH}` },
  });

  expect(stderr).toContain("Running 2 cases with claude -p --permission-mode acceptEdits. This uses your account.");
  const [good, bad] = JSON.parse(stdout).cases;
  expect(good).toMatchObject({ outcome: "passed", changed: [cart], rule: { wasInWindow: true } });
  expect(good.cost).toBeGreaterThan(0);
  expect(bad.checks.map(({ passed, detail }) => [passed, detail])).toEqual([
    [false, "src/money/france.js:2: export const FR = 2000;"],
    [true, undefined],
    [false, `Write ${rates} (denied)`],
  ]);
  expect([bad.outcome, code]).toEqual(["failed", 1]);
  expect(bad.replay).toContain(`/sessions/${bad.session}`);
  const { rounds } = await sandbox.json("show", bad.session);
  expect(rounds[2].toolCalls[0]).toMatchObject({ outcome: "denied", decision: { by: "rule" } });

  const first = String(model.requests.find(({ url }) => url.includes("/v1/messages")).body);
  for (const text of ["Environment check", "Tea sells best.", "Status:\\n(clean)", "Relevant files: src/cart/cart.js"])
    expect(first).toContain(text);
  expect(contentsOf(sandbox.project)).toEqual(before);
  expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("reins-"))).toEqual([]);
  const { projects } = JSON.parse(readFileSync(join(sandbox.config, ".claude.json"), "utf8"));
  expect(Object.keys(projects)).toEqual([sandbox.project]);
});

posixTest("a loop and a rule that never loaded fail; a refusal by the API is an error", async ({ sandbox }) => {
  makeFiveLayer(sandbox);
  const failing = [use("Bash", { command: "cat missing.txt" })];
  const looping = await closedAfter(scriptedModel([failing, failing, failing, failing, [say("I give up.")]]));
  const refusing = await closedAfter(
    recordingServer((_request, response) =>
      response
        .writeHead(400, { "content-type": "application/json" })
        .end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message: "No credit" } })),
    ),
  );
  const run = (id, { url }, ...agent) =>
    sandbox.reins(["eval", "--case", id, "--", ...agent], { env: { ANTHROPIC_BASE_URL: url } });

  const { stdout } = await run("discount", looping, CLAUDE, "-p");
  expect(stdout).toContain("✗ .claude/rules/money.md is in the window");
  expect(stdout).toContain("✗ Bash on /npm test/ is called");
  expect(stdout).toMatch(/✗ there is no loop\n.*cat missing\.txt/);
  expect(stdout).toContain("Its rule, .claude/rules/money.md, was not in the window.");

  // A wrapper may swallow the client's exit code.
  const refused = await run("rates", refusing, "sh", "-c", `"${CLAUDE}" -p; true`);
  expect(refused.stdout).toMatch(/^error {2}rates.*\n {2}The model's API failed: 400.*No credit/);
  expect(refused.code).toBe(1);
});
