// From the demo's start page to the answer of each of the three questions.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";

const MOST_CLICKS = 3;

/** Whatever is clicked has to be in sight, without scrolling. */
async function clickThrough(...targets) {
  expect(targets.length).toBeLessThanOrEqual(MOST_CLICKS);
  for (const target of targets) {
    await see(target).toBeInViewport();
    await target.click();
  }
}

export const WALKS = {
  async "from an odd action to the line behind it"(sandbox, link) {
    const { page, sessions, detail } = await openPage(sandbox, link);
    await clickThrough(
      sessions.filter({ hasText: "Fix the typo on the pay button" }),
      page
        .getByRole("listitem")
        .filter({ hasText: "config/flags.json" })
        .getByRole("button", { name: /^round / }),
      detail.getByRole("button", { name: "Why did it do this?" }),
    );
    const likeliest = detail.getByTitle("Show it in the request").first();
    await see(likeliest).toContainText(/\.claude\/rules\/checkout\.md:8.*set `?expressCheckout`? to false/);
    await see(likeliest).toBeInViewport();
  },

  async "from a 300-round session to the round where it went wrong"(sandbox, link) {
    const { page, selected, detail } = await openPage(sandbox, link);
    await clickThrough(page.getByRole("link", { name: "300 rounds", exact: true }));
    await see(detail).toContainText("These two tests contradict each other");
    await see(selected).toBeInViewport();
    await see(page.getByRole("navigation", { name: "Alerts of this session" })).toContainText("tax/by_country.py");
  },

  async "from Health to a fixed finding"(sandbox, link) {
    const { page } = await openPage(sandbox, link);
    await clickThrough(
      page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Health" }),
      page.locator("main div[id]", { hasText: "dead-reference" }).getByRole("button", { name: "Fix it" }),
      page.getByRole("dialog").getByRole("button", { name: "Write it" }),
    );
    await see(page.getByRole("region", { name: "Fixed" })).toContainText("docs/money-rules.md leads nowhere");
    const project = await page.getByLabel("Project").inputValue();
    expect(readFileSync(join(project, "CLAUDE.md"), "utf8")).toContain("(docs/guides/money-rules.md)");
  },
};
