import { expect, test } from "vitest";
import { checksReference } from "../../support/checks-page";

test("the reference page describes the checks as they are", async () => {
  await expect(checksReference()).toMatchFileSnapshot("../../../docs/checks.md");
});
