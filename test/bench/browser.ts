// A real browser on a real dashboard.

import { chromium } from "@playwright/test";
import which from "which";
import { percentile } from "./measure";

export function launchBrowser(sandbox) {
  const onPath = ["chromium", "chromium-headless-shell"].flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  const executablePath = process.env.TEST_CHROMIUM ?? onPath[0];
  return chromium.launch({ executablePath, env: sandbox.env });
}

/** A signed-in window that notes its long tasks in `longTasks`. */
export async function openWindow(browser, dashboard) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(() => {
    globalThis.longTasks = [];
    const note = (list) => longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  await page.goto(dashboard);
  return page;
}

/** Resolves once the page's scripts have taken over, which is when it opens its event stream. */
export async function visit(page, dashboard, path) {
  const listening = page.waitForRequest("**/api/events");
  await page.goto(new URL(path, dashboard).href, { waitUntil: "commit" });
  await listening;
}

/** Resolves once an element has been drawn. */
export async function untilShown(page, selector) {
  // Looking in every frame would take the processor from the recorder, which has a low priority.
  const wait = (selector) =>
    new Promise((resolve, reject) => {
      const look = () => {
        if (!document.querySelector(selector)) return;
        changes.disconnect();
        requestAnimationFrame(() => setTimeout(resolve));
      };
      const changes = new MutationObserver(look);
      changes.observe(document, { subtree: true, childList: true, attributes: true });
      setTimeout(() => reject(new Error(`Nothing matched ${selector} in two minutes.`)), 120_000);
      look();
    });
  await page.evaluate(wait, selector);
}

export async function timed(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** Prints the median of each list of times, and returns them. */
export function printMedians(what, times) {
  const medians = Object.values(times).map((own) => percentile(own, 0.5));
  const figures = Object.keys(times).map((name, index) => `${Math.round(medians[index])} ms at ${name}`);
  console.log(`${what}: ${figures.join(", ")}`);
  return medians;
}
