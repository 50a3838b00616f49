import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { use } from "../support/model";
import { Transcript } from "../support/transcript";

test("a session is compared with a partner from its header, as on the command line", async ({ sandbox }) => {
  for (const [index, last] of ["rm a.test.ts", "echo '<img src=x>'"].entries()) {
    const log = new Transcript(`run-${index}`).prompt("Fix the tests");
    for (const [step, command] of ["npm test", last].entries()) {
      const round = index * 10 + step;
      log.response(round, [use("Bash", { command })]).result(`toolu_${round}_0`, "ok");
    }
    sandbox.write(`logs/${index}.jsonl`, String(log));
  }
  await sandbox.reins(["import", "../logs"]);
  const [server, { answer }] = await Promise.all([
    sandbox.serve(["--no-watch"]),
    sandbox.json("compare", "run-0", "run-1"),
  ]);
  const lead = "They part at round 2: A ran “rm a.test.ts”, while B ran “echo '<img src=x>'”.";
  expect(answer).toContain(lead);
  const { page, go, selected } = await openPage(sandbox, server.dashboard);
  await go("/sessions/run-0");
  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByRole("region", { name: "Same project and prompt" }).getByRole("link").click();
  await see(page.getByRole("heading", { level: 1 })).toHaveText(lead);
  await see(page.getByRole("region", { name: "Harness files" })).toContainText("not on record");
  const parting = page.getByRole("region", { name: "Where they part" });
  await see(parting).not.toContainText("npm test");
  await parting.getByRole("button", { name: "1 round with the same actions" }).click();
  await see(parting).toContainText("npm test");
  await parting.getByRole("link", { name: "Open in the replay" }).last().click();
  await see(selected).toContainText("echo");
});
