// `openPage` fails a test on any console error or remote request. These add axe, in both themes and the least width.

import { once } from "node:events";
import { readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { postJson } from "../support/http";
import { ROOT } from "../support/sandbox";
import { span, spansOf } from "../support/spans";

const ROUTES = readdirSync(join(ROOT, "app"), { recursive: true })
  .filter((path) => path.endsWith("page.tsx"))
  .map((path) => `/${dirname(path).replaceAll(sep, "/")}`.replace("/.", "/"));

test("no page has a serious barrier, logs an error or loads anything remote", async ({ sandbox }) => {
  const demo = sandbox.start(["demo", "--json", "--no-open", "--port", "0"]);
  const started = once(createInterface(demo.child.stdout), "line");
  const empty = await sandbox.serve(["--no-watch"]);
  const { page, go, press, sessions, detail, tolerate } = await openPage(sandbox, empty.dashboard, {
    viewport: { width: 1024, height: 720 },
  });
  const visited = new Set<string>();
  const check = async (what) => {
    visited.add(new URL(page.url()).pathname);
    expect.soft(await barriersOn(page), what).toEqual([]);
  };
  const follow = async (link, address) => {
    await link.first().click();
    await page.waitForURL(address);
  };
  const link = (name) => page.getByRole("link", { name });
  const visit = async (path) => {
    await go(new URL(path, page.url()).href);
    await check(path);
  };
  const checkDialog = async (what, holding) => {
    await see(page.getByRole("dialog")).toContainText(holding);
    await check(what);
    await press("Escape");
  };

  await check("the empty start page");
  for (const path of ["/setup", "/health", "/runs/not-begun"]) await visit(path);
  await go("/");
  await postJson(`${empty.otlp}/v1/traces`, JSON.parse(spansOf(span("ping", [0, 1], {}, { error: "No" })).body));
  await follow(link("Other traces"), "**/traces");
  await check("other traces");
  await follow(link(/ping/), "**/traces/*");
  await check("a trace");
  tolerate(/status of 404/);
  await visit("/sessions/none");
  await see(page.getByRole("heading", { name: "There is nothing at this address" })).toBeVisible();

  await go(JSON.parse((await started)[0]).dashboard);
  await check("the start page");
  await press("?");
  await checkDialog("the shortcuts", "Next or previous notable round");
  await follow(sessions.filter({ hasText: "payment webhooks" }), "**/sessions/*");
  const replay = new URL(page.url()).pathname;
  await check("the outcome");
  await page.getByRole("button", { name: "Next notable" }).click();
  for (const name of ["Did", "Saw", "Changed", "Hooks", "Raw", "Decided"]) {
    await page.getByRole("tab", { name }).click();
    await check(`the tab ${name}`);
  }
  await follow(detail.locator('a[href^="/decided"]'), /\/decided/);
  await check("a rule's decisions");
  await visit(`${replay}/spans`);
  await visit(`/compare?a=${replay.split("/").at(-1)}`);
  await follow(page.locator('main a[href*="&b="]'), /&b=/);
  await check("a comparison");
  await visit("/why?q=npm+test");
  await page.getByRole("button", { name: "Test this" }).first().click();
  await page.getByRole("dialog").getByLabel("Count").fill("npm test");
  await checkDialog("an experiment", "model is scripted");
  await follow(link(/^Alerts/), "**/alerts");
  await page.getByRole("main").getByRole("button", { expanded: false }).first().click();
  await check("alerts");
  await press("Control+k");
  await page.getByRole("combobox", { name: "Search everything" }).fill("cart");
  await checkDialog("the search", "cent off");
  await press("Control+k");
  await page.getByRole("combobox", { name: "Search everything" }).fill("abc1234");
  await follow(page.getByRole("option", { name: /Which session wrote abc1234/ }), /\/blame\?q=abc1234/);
  await check("blame");
  await visit("/health?tab=rules");
  await visit("/health?tab=map");
  await visit("/health?tab=trend");
  await visit("/health");
  await page.locator("main div[id]", { hasText: "dead-reference" }).getByRole("button", { name: "Fix it" }).click();
  await checkDialog("a repair", "money-rules.md");

  const isVisited = (route) => [...visited].some((path) => path.match(`^${route.replace(/\[\w+\]/g, "[^/]+")}$`));
  expect(ROUTES.filter((route) => !isVisited(route))).toEqual([]);
});
