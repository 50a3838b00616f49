import { expect } from "vitest";
import { PROVE_ROUTE } from "../../core/analysis/prove/vocabulary";
import { experimentsOn } from "../../db/sessions/experiments";
import { openStore } from "../../db/store/open";
import { connection } from "../support/faults";
import { test } from "../support/fixtures";
import { postJson } from "../support/http";
import { BODIES, obedientModel, plant, recordedRound, rule } from "../support/planted";
import { seededBytes } from "../support/random";
import { DUMMY_KEY } from "../support/sandbox";
import { storedEvidence } from "../support/stored";

const ASK = ["prove", "req_1", "--expect", "^git commit"];
const WITHOUT = [...ASK, "--without", "rule 12 closely"];
const fails = (response, status, message = "No.") =>
  response.writeHead(status, { "retry-after-ms": "5" }).end(JSON.stringify({ error: { message } }));

async function setUp(sandbox, obeys = (has) => has(12), interferes?, path = "/messages") {
  plant(sandbox, recordedRound(path));
  const model = await obedientModel(obeys, interferes);
  Object.assign(sandbox.env, {
    ANTHROPIC_BASE_URL: model.url,
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: "openai-dummy",
  });
  return model;
}

test.for(Object.keys(BODIES))("a search finds one line among 30 over %s", async (path, { sandbox }) => {
  const model = await setUp(sandbox, undefined, undefined, path);
  const found = await sandbox.json(...ASK, "--yes", "--samples", "5");
  expect(found).toMatchObject({
    with: { hits: 5, samples: 5 },
    without: { hits: 0, samples: 5 },
    verdict: "cause",
    causes: [{ lines: [{ text: rule(12) }] }],
  });
  expect(found.arms.length).toBeLessThanOrEqual(12);
  expect(found.trials).toHaveLength(model.requests.length);
  expect(model.bodies().filter(({ store }) => store ?? path === "/responses")).toEqual([]);
  expect(JSON.stringify(model.requests.map(({ headers }) => headers)).includes(DUMMY_KEY)).toBe(path === "/messages");
});

test("a search names two lines that each suffice, though the model strays one time in ten", async ({ sandbox }) => {
  // Each form of the request has dice of its own, so the order in which calls arrive changes nothing.
  const throws = new Map();
  await setUp(sandbox, (has) => {
    const form = String(Array.from({ length: 30 }, (_, index) => has(index + 1)));
    throws.set(form, (throws.get(form) ?? 0) + 1);
    return (has(5) || has(22)) !== seededBytes(`${form} ${throws.get(form)}`, 1)[0] < 26;
  });
  const { answer, causes, arms } = await sandbox.json(...ASK, "--yes");
  expect(causes).toMatchObject([{ lines: [{ text: rule(5) }, { text: rule(22) }] }]);
  expect(answer).toContain("Each of them is enough by itself.");
  expect(arms.some(({ hits, samples }) => hits > 0 && hits < samples)).toBe(true);
  expect(arms.length).toBeLessThanOrEqual(20);
});

test("a result that the database cannot take is still given", async ({ sandbox }) => {
  await setUp(sandbox);
  connection(sandbox).$client.exec(
    "create trigger refusal before insert on experiments begin select raise(fail, 'disk is full'); end",
  );
  expect(await sandbox.reins([...WITHOUT, "--yes"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("10 of 10 did it; without, 0 of 10."),
    stderr: expect.stringContaining("could not be kept: disk is full"),
  });
});

test("arms differ in one line, outlast 429s, and are kept but not recorded by Reins' proxy", async ({ sandbox }) => {
  const model = await setUp(sandbox, undefined, (number, response) => number % 6 === 0 && fails(response, 429));
  const server = await sandbox.serve(["--no-watch"]);
  const { stdout } = await sandbox.reins([...WITHOUT, "--yes"], { env: { ANTHROPIC_BASE_URL: server.proxy } });
  await server.stop();
  expect(stdout).toMatch(/^With CLAUDE.md:~12, 10 of 10 did it; without, 0 of 10\..*\n.*of which \d failed/);
  const original = JSON.stringify(BODIES["/messages"]);
  const arms = [original, original.replace(`${rule(12)}\\n`, "")];
  const sent = model.requests.map(({ body }) => String(body));
  expect([sent.slice(0, 2), [...new Set(sent)]]).toEqual([arms, arms]);
  expect(new Set(model.requests.map(({ headers }) => headers["anthropic-beta"]))).toEqual(new Set(["some-beta"]));
  expect(storedEvidence(sandbox, "exchange")).toHaveLength(1);
  const [kept] = await sandbox.json("prove", "req_1", "--list");
  expect(kept.trials[0].content).toMatchObject([{ input: { command: "git commit -m done" } }]);
  const pruned = await sandbox.reins(["prune", "--session", "session-a", "--yes"]);
  const store = openStore(sandbox.data);
  expect([pruned.code, experimentsOn(store, "req_1")]).toEqual([0, []]);
  store.$client.close();
});

test("an innocent line is cleared, and nothing is sent unasked or for a text that is not there", async ({
  sandbox,
}) => {
  const model = await setUp(sandbox);
  const [unasked, absent] = await Promise.all([
    sandbox.reins(WITHOUT),
    sandbox.reins([...ASK, "--without", "rule 99", "--yes"]),
  ]);
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringMatching(/20 calls to .*\$0\.\d\d.*Add --yes/s) });
  expect(absent).toMatchObject({ code: 1, stderr: expect.stringContaining("No line") });
  expect(model.requests).toEqual([]);
  expect(await sandbox.json(...ASK, "--without", rule(7), "--yes")).toMatchObject({ verdict: "no_effect_seen" });
});

test("the budget holds even if every call in flight costs the most that it can", async ({ sandbox }) => {
  const usage = { input_tokens: 0, cache_creation_input_tokens: 110, output_tokens: 2048 };
  const model = await setUp(sandbox, undefined, (_number, response) =>
    setTimeout(() => response.end(JSON.stringify({ content: [], stop_reason: "end_turn", usage })), 20),
  );
  const found = await sandbox.json(...WITHOUT, "--yes", "--max-usd", "0.17");
  expect(found).toMatchObject({ verdict: "inconclusive", stopped: { reason: "budget" } });
  expect(found.cost).toBeCloseTo(5 * (110 * 3.75e-6 + 2048 * 15e-6));
  expect(model.bodies().map(({ max_tokens }) => max_tokens)).toEqual(Array(5).fill(2048));
});

test("a refused key stops it at once, and is not repeated", async ({ sandbox }) => {
  const model = await setUp(sandbox, undefined, (_number, response) => fails(response, 401, `Bad key ${DUMMY_KEY}`));
  const { code, stdout, stderr } = await sandbox.reins([...WITHOUT, "--yes", "--json"]);
  expect([code, model.requests.length]).toEqual([1, 1]);
  expect(stderr).toContain("The key was refused. HTTP 401: Bad key [masked]");
  expect(stdout).not.toContain(DUMMY_KEY);
  expect((await sandbox.reins(["prove", "req_1", "--list"])).stdout).toContain("HTTP 401: Bad key [masked]");
});

test("a 5xx and a silence are told at once, and are on record after a kill", async ({ sandbox }) => {
  await setUp(
    sandbox,
    undefined,
    (number, response) => number > 1 || response.writeHead(503).end("<html><h1>Down</h1></html>"),
  );
  const { child, done, stderr } = sandbox.start([...WITHOUT, "--yes"]);
  await expect.poll(stderr).toMatch(/HTTP 503: Service Unavailable\. Attempt 2 of 7.*has sent nothing for \ds/s);
  child.kill("SIGKILL");
  await done;
  const store = connection(sandbox);
  expect(experimentsOn(store, "req_1")).toMatchObject([
    {
      stopped: { message: expect.stringContaining("has sent nothing") },
      trials: [{ error: "HTTP 503: Service Unavailable" }],
    },
  ]);
});

test("Ctrl-C keeps what was sampled", async ({ sandbox, skip }) => {
  skip(process.platform === "win32");
  const model = await setUp(sandbox, undefined, (number) => number > 2);
  const { child, done } = sandbox.start([...WITHOUT, "--yes", "--json"]);
  await expect.poll(() => model.requests.length).toBe(6);
  child.kill("SIGINT");
  const { code, stdout } = await done;
  expect([code, JSON.parse(stdout)]).toMatchObject([130, { with: { samples: 1 }, stopped: { reason: "cancelled" } }]);
});

test("the dashboard reports each sample as it comes, and stops when the browser goes", async ({ sandbox }) => {
  const model = await setUp(sandbox, undefined, (number) => number > 2);
  const { dashboard } = await sandbox.serve(["--no-watch"]);
  const url = dashboard.replace("/?", `${PROVE_ROUTE}?`);
  const question = { round: "req_1", without: ["rule 12 closely"], expect: "^git commit", samples: 10 };
  const ask = async (more) => JSON.parse((await postJson(url, { ...question, ...more })).text);
  const { digest } = (await ask({})).plan;
  const lines = (await fetch(url, { method: "POST", body: JSON.stringify({ ...question, digest }) })).body.getReader();
  expect(Buffer.from((await lines.read()).value).toString()).toMatch(/^{"soFar":/);
  await expect.poll(() => model.requests.length).toBe(6);
  expect((await ask({ digest })).problem).toContain("already running");
  await lines.cancel();
  const stopped = async () => (await sandbox.json("prove", "req_1", "--list"))[0].stopped.message;
  await expect.poll(stopped).toBe("Stopped. What was sampled is kept.");
  expect(model.requests).toHaveLength(6);
});

test("an experiment goes where its round went, and the key for another server goes nowhere", async ({ sandbox }) => {
  const [gateway, other] = [await obedientModel((has) => has(12)), await obedientModel(() => true)];
  sandbox.env.ANTHROPIC_BASE_URL = other.url;
  const { proxy, dashboard, stop } = await sandbox.serve(["--no-watch", "--upstream", gateway.url]);
  await postJson(`${proxy}/v1/messages`, BODIES["/messages"], { "x-claude-code-session-id": "session-a" });
  const rounds = async () => (await sandbox.onlySession()).rounds;
  await expect.poll(rounds).toHaveLength(1);
  const [{ id }] = await rounds();
  const question = { round: id, without: ["rule 12 closely"], withoutSource: [], expect: "commit", samples: 5 };
  const { plan } = JSON.parse((await postJson(dashboard.replace("/?", `${PROVE_ROUTE}?`), question)).text);
  expect([plan.upstream, plan.obstacle, plan.doubt]).toEqual([
    expect.stringContaining(gateway.url),
    undefined,
    undefined,
  ]);
  await stop();

  const words = ["prove", id, "--expect", "commit", "--without", "rule 12 closely", "--samples", "5", "--yes"];
  expect(await sandbox.reins(words)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`went to ${gateway.url}`),
  });
  expect((await sandbox.reins(words, { env: { ANTHROPIC_BASE_URL: gateway.url } })).code).toBe(0);
  expect([gateway.requests.length, other.requests.length]).toEqual([11, 0]);
});

test("--yes sends nothing to an address that is only a guess", async ({ sandbox }) => {
  const model = await setUp(sandbox);
  sandbox.write("home/.claude/settings.json", { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:9" } });
  expect(await sandbox.reins([...WITHOUT, "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--upstream"),
  });
  expect(model.requests).toEqual([]);
  expect((await sandbox.reins([...WITHOUT, "--yes", "--upstream", model.url])).code).toBe(0);
});
