import { expect, test } from "vitest";
import { alertKindsPage, checksPage, flagsPage } from "./pages";

test.for([
  ["checks.md", checksPage],
  ["alert-kinds.md", alertKindsPage],
  ["flags.md", flagsPage],
] as const)("docs/%s says what the code does", async ([name, page]) => {
  await expect(page()).toMatchFileSnapshot(`../../docs/${name}`);
});
