import { existsSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { closedAfter, test } from "../support/fixtures";
import { recordingServer, send } from "../support/http";
import { say } from "../support/model";
import { fakeOpener } from "../support/opener";
import { Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";
import { repeat } from "../support/work";

const PROMPT = "A private prompt";
const REFUSAL = "This dashboard needs its token";
const HOSTS = ["127.0.0.1", "localhost"];

const tokenOf = (link) => new URL(link).searchParams.get("token");
const at = (link, parts) => Object.assign(new URL(link), parts).href;
const get = (url, headers = {}) => send(url, { method: "GET", headers });

function record(sandbox, id = "session-a", prompt = PROMPT) {
  const transcript = new Transcript(id).prompt(prompt).response(id, [say("Done.")]);
  return sandbox.json("import", sandbox.write(`logs/${id}.jsonl`, String(transcript)));
}

async function serve(sandbox) {
  await record(sandbox);
  return sandbox.serve(["--no-watch"]);
}

/** One server for the tests that change nothing. */
let shared: Sandbox;
let dashboard: string;
beforeAll(async () => {
  shared = new Sandbox();
  await record(shared, "session-b", "Make it <b>bold</b>");
  ({ dashboard } = await serve(shared));
  return () => shared.dispose();
});

test("a program gets in with the token alone, and only at localhost", async () => {
  const { origin, port } = new URL(dashboard);
  const token = tokenOf(dashboard);
  for (const path of ["/", "/setup", "/api/events", "/api/sessions/x", "/?token=wrong"])
    expect((await get(origin + path, { cookie: `reins_${port}=${token}`, "reins-key": "" })).status).toBe(401);
  expect((await get(dashboard, { host: "site.example" })).status).toBe(403);
  for (const answer of [
    await get(dashboard, { accept: "text/html" }),
    await get(at(dashboard, { pathname: "/api/sessions" })),
    await get(origin, { authorization: `Bearer ${token}` }),
  ])
    expect([answer.text.includes(PROMPT), answer.headers["set-cookie"]]).toEqual([true, undefined]);
});

test("only the app's own scripts and styles need no token", async () => {
  const { origin } = new URL(dashboard);
  const [script] = (await get(dashboard)).text.match(/\/_next\/static\/[^"]+\.js/);
  expect((await get(origin + script)).status).toBe(200);
  expect((await send(origin + script)).status).toBe(401);
  for (const path of ["/_next/static/none.js", `${script}/..%2f..%2f..%2f..%2fapi/sessions`, "/_next/image?url=/"])
    expect((await get(origin + path)).status).toBe(401);
});

test.for(HOSTS)("what a browser sends to another server at %s opens nothing", async (hostname, { sandbox }) => {
  const other = await closedAfter(
    recordingServer((_request, response) => response.writeHead(200, { "content-type": "text/html" }).end("Hello")),
  );
  const link = at(dashboard, { hostname });
  const { page, sessions, press } = await openPage(sandbox, link);
  await see(sessions).toContainText([PROMPT]);
  await press("Shift+T");
  const key = await page.evaluate(() => localStorage.getItem("reins-key"));

  // The user follows a link out of the dashboard, and that page keeps whatever it can read.
  await page.evaluate((url) => location.assign(url), at(other.url, { hostname }));
  await see(page.getByText("Hello")).toBeVisible();
  await page.evaluate(async () => {
    const body = JSON.stringify([document.cookie, document.referrer, window.name, localStorage, sessionStorage]);
    for (const path of ["/", "/api/sessions"]) await fetch(path, { method: "POST", body });
  });

  const sent = other.requests.map(({ url, headers, body }) => url + JSON.stringify(headers) + body).join();
  expect(sent).toContain("reins_theme=");
  for (const secret of [tokenOf(dashboard), key]) expect(sent).not.toContain(secret);
  const { origin, host } = new URL(link);
  for (const { headers } of other.requests) {
    const replayed = { ...headers, host, origin, "content-length": 0 };
    for (const path of ["/", "/api/sessions"]) {
      const { text } = await get(new URL(path, dashboard), replayed);
      expect([text.includes(REFUSAL), text.includes(PROMPT), text.includes(key)]).toEqual([true, false, false]);
    }
    const deleting = await send(new URL("/api/sessions/session-a", dashboard), { method: "DELETE", headers: replayed });
    expect(deleting.status).toBe(401);
  }
});

test("a browser that had the link once gets in by any address, until the token is deleted", async ({ sandbox }) => {
  const first = await serve(sandbox);
  const { origin, port } = new URL(first.dashboard);
  const link = at(first.dashboard, { pathname: "/sessions/session-a" });
  const { page, go, sessions, tolerate } = await openPage(sandbox, link);
  const title = (tab) => tab.getByRole("heading", { name: PROMPT });
  await see(title(page)).toBeVisible();
  expect(page.url()).not.toContain("token");
  await page.reload();
  await see(title(page)).toBeVisible();
  const tab = await page.context().newPage();
  await tab.goto(`${origin}/sessions/session-a`);
  await see(title(tab)).toBeVisible();
  await tab.close();
  await go("/?token=wrong");
  await page.goBack();
  await see(title(page)).toBeVisible();
  await page.goForward();
  await see(sessions).toContainText([PROMPT]);
  await go("/");

  await first.stop();
  await sandbox.serve(["--no-watch", "--port", port]);
  await record(sandbox, "session-b", "After the restart");
  await see(sessions.filter({ hasText: "After the restart" })).toBeVisible();

  tolerate(/status of 401/);
  rmSync(join(sandbox.data, "token"));
  for (const url of [origin, first.dashboard]) {
    await page.goto(url);
    await see(page.getByRole("heading", { name: REFUSAL })).toBeVisible();
  }
  expect(await barriersOn(page)).toEqual([]);
  await go((await sandbox.json("doctor")).dashboard);
  await see(sessions).toHaveCount(2);
});

test("a browser's key fits no other port, and is no token", async ({ sandbox }) => {
  const [one, two] = [dashboard, (await shared.serve(["--no-watch"])).dashboard];
  const { page } = await openPage(sandbox, one);
  const key = await page.evaluate(() => localStorage.getItem("reins-key"));
  const status = async (link, headers) => (await get(new URL("/api/sessions", link), headers)).status;
  expect(await status(one, { "reins-key": key })).toBe(200);
  expect(await status(two, { "reins-key": key, host: new URL(one).host })).toBe(401);
  expect(await status(one, { authorization: `Bearer ${key}` })).toBe(401);
});

test("cookies that hold the token are taken from the browser, and no others", async ({ sandbox }) => {
  const { page, go } = await openPage(sandbox, dashboard);
  const cookie = (name) => ({ name, value: tokenOf(dashboard), domain: "127.0.0.1", path: "/", httpOnly: true });
  await page.context().addCookies(["reins_4747", "reins_50123", "my_reins_1"].map(cookie));
  await go("/");
  expect((await page.context().cookies()).map(({ name }) => name)).toEqual(["my_reins_1"]);
});

test("a long session is fetched once, ahead of the page's scripts", async ({ sandbox }) => {
  await sandbox.json("import", sandbox.write("long.jsonl", String(repeat(200, (work, n) => work.run(`echo ${n}`)))));
  const { page, steps } = await openPage(sandbox, (await sandbox.serve(["--no-watch"])).dashboard);
  const fetches = [];
  page.on("request", (request) => request.url().endsWith("?since=0") && fetches.push(request));
  const fetched = page.waitForResponse("**/*?since=0");
  await page.route("**/*.js", (route) => fetched.then(() => route.continue()));
  await page.goto(new URL("/sessions/session-a?view=rounds", page.url()).href, { waitUntil: "commit" });
  await see(steps.first()).toBeVisible();
  expect(fetches).toHaveLength(1);
});

test("JSON at its own address is shown as text", async ({ sandbox }) => {
  const { page } = await openPage(sandbox, dashboard);
  await page.goto(new URL("/api/sessions", dashboard).href);
  await see(page.locator("pre")).toContainText("Make it <b>bold</b>");
});

const linuxTest = test.skipIf(process.platform !== "linux");

linuxTest("the browser is given a private file, and no token", async ({ sandbox }) => {
  const { env, opened } = fakeOpener(sandbox);
  const { child, done } = sandbox.start(["serve", "--port", "0", "--proxy-port", "0", "--otlp-port", "0"], env);
  const file = await opened();
  expect(dirname(dirname(file))).toBe(sandbox.env.TMPDIR);
  expect([dirname(file), file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  const { page } = await openPage(sandbox, pathToFileURL(file).href);
  await see(page.getByRole("link", { name: "Setup" })).toBeVisible();
  child.kill("SIGTERM");
  await done;
  expect(existsSync(dirname(file))).toBe(false);
});
