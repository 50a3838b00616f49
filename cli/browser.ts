import open from "open";

/** The link is printed too, so a machine with no browser loses nothing. */
export function openBrowser(link: string): void {
  open(link).then(
    (browser) => browser.on("error", () => undefined),
    () => undefined,
  );
}
