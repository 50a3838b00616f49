import { chromium, expect } from "@playwright/test";
import { onTestFinished, expect as vitestExpect } from "vitest";

/** Playwright's assertions, which wait for the page. */
export const see = expect.configure({ timeout: 20_000 });

/** The browser itself logs this when a test stops its server. */
const STOPPED =
  /^Failed to load resource: net::ERR_(CONNECTION_|SOCKET_|INCOMPLETE_CHUNKED|CONTENT_LENGTH|EMPTY_RESPONSE)/;
/** Next.js logs this for a refresh that was under way when a test stopped its server or left the page. */
const CUT_OFF = /^Failed to fetch RSC payload for .*Falling back to browser navigation\. TypeError: /;

/** Opens a link, and fails the test if the page throws, logs an error or reaches for anything but Reins. */
export async function openPage(sandbox, link, options = {}) {
  const browser = await chromium.launch({ executablePath: process.env.TEST_CHROMIUM, env: sandbox.env });
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const faults = [];
  await context.route(
    (url) => !["127.0.0.1", "localhost"].includes(url.hostname) && url.protocol !== "file:",
    (route) => {
      faults.push(`requested ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  const expected = [STOPPED, CUT_OFF];
  page.on("console", (message) => {
    if (message.type() === "error" && !expected.some((pattern) => pattern.test(message.text())))
      faults.push(`logged ${message.text()} at ${message.location().url}`);
  });
  // A page that outlived its server would log each refresh that was under way.
  sandbox.browsers.add(browser);
  onTestFinished(async () => {
    sandbox.browsers.delete(browser);
    await browser.close();
    vitestExpect(faults).toEqual([]);
  });
  /** The event stream opens once the page's scripts have taken over. */
  const go = async (path) => {
    const listening = page.waitForRequest("**/api/events");
    await page.goto(new URL(path, link).href);
    await listening;
  };
  await go(link);
  return {
    page,
    go,
    /** From now on, the page may log errors that match. */
    tolerate: (pattern) => expected.push(pattern),
    press: (key) => page.keyboard.press(key),
    steps: page.getByRole("listbox", { name: "Timeline" }).getByRole("option"),
    selected: page.getByRole("listbox", { name: "Timeline" }).getByRole("option", { selected: true }),
    detail: page.getByRole("region", { name: "Detail" }),
    sessions: page.getByRole("list", { name: "Sessions" }).getByRole("link"),
  };
}
