import axe from "axe-core";

const GRAVE = ["serious", "critical"];

async function findings(page, theme, only?) {
  await page.emulateMedia({ colorScheme: theme });
  const { violations } = await page.evaluate(
    (runOnly) =>
      globalThis.axe.run({
        ...(runOnly && { runOnly }),
        resultTypes: ["violations"],
        preload: false,
        selectors: false,
      }),
    only,
  );
  return violations
    .filter(({ impact }) => GRAVE.includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme}: ${id} at ${html}`));
}

/** What axe holds serious in either theme, and whether the page is wider than its window. */
export async function barriersOn(page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"], [aria-label="Loading"]'));
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const isTooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, main")].some(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth),
  );
  return [
    ...(await findings(page, "light")),
    // The themes differ in colours only.
    ...(await findings(page, "dark", ["color-contrast", "link-in-text-block"])),
    ...(isTooWide ? ["it scrolls sideways"] : []),
  ];
}
