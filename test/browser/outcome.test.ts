import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { FAILURE, SUCCESS, Work } from "../support/work";

test("a long session opens on its outcome, on one screen, and each item leads to its round", async ({ sandbox }) => {
  const work = new Work().edit("before", "between").run("npm test | tail", FAILURE).edit("between", "<b>after</b>");
  work.answer("All tests pass.").times(12, (own, index) =>
    own
      .prompt(`Task ${index}`)
      .edit("a", "b", `part${index}.ts`)
      .run(`npm run lint:${index}`, SUCCESS)
      .run("git commit -m x", `[main ${1000000 + index}] Part ${index}`)
      .answer(`Did part ${index}.`),
  );
  sandbox.write("logs/a.jsonl", String(work));
  await sandbox.reins(["import", "../logs"]);
  const { page, go, press, selected } = await openPage(sandbox, (await sandbox.serve(["--no-watch"])).dashboard);
  const outcome = page.getByRole("region", { name: "Outcome" });
  const part = (name) => outcome.getByRole("region", { name });

  await go("/sessions/session-a");
  await see(outcome).toContainText("Changed 13 files (+13 −13) and made 12 commits. 1 of 13 checks last failed.");
  await see(part("Last verdict").getByRole("listitem").first()).toContainText(
    /failed.*npm test.*13 files changed since/,
  );
  await see(part("Corrections")).toContainText("claims success");
  await see(part("Corrections")).toBeInViewport({ ratio: 1 });
  await see(part("Time and money")).toBeInViewport({ ratio: 1 });

  await part("Files")
    .getByRole("button", { name: /auth\.ts/ })
    .click();
  await see(part("Files")).toContainText("<b>after</b>");
  await see(part("Files")).not.toContainText("between");
  expect(await barriersOn(page)).toEqual([]);
  await part("Files").getByRole("button", { name: "round 1", exact: true }).click();
  await see(selected).toContainText("auth.ts");
  await see(page).toHaveURL(/round=req_1$/);
  await page.goBack();
  await part("Turns")
    .getByRole("button", { name: /Show \d+ more/ })
    .click();
  await part("Turns").getByRole("button", { name: "Did part 5." }).click();
  await see(selected).toContainText("Did part 5.");
  await press("o");
  await page.setViewportSize({ width: 720, height: 900 });
  await see(outcome).toContainText("Task 11");
  expect(await barriersOn(page)).toEqual([]);
  await press("o");
  await see(selected).toContainText("Did part 5.");

  const { stdout } = await sandbox.reins(["show", "session-a", "--summary"]);
  expect(stdout).toMatch(/Changed 13 files.*Checks +#2 failed: npm test/s);
  expect(stdout.split("\n").length).toBeLessThan(40);

  const file = sandbox.write("shared.html", "");
  await sandbox.reins(["export", "session-a", "--out", file, "--force"]);
  await page.goto(pathToFileURL(file).href);
  await part("Commits")
    .getByRole("button", { name: /Part 0/ })
    .click();
  await see(selected).toContainText("git commit");
  await see(page).toHaveURL(/round=/);
  await page.goBack();
  await see(outcome).toContainText("Changed 13 files");
});
