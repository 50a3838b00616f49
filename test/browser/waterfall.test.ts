import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { postJson } from "../support/http";
import { span, spansOf } from "../support/spans";

test("plain spans are one click from the replay, and from the list where they have no session", async ({ sandbox }) => {
  const { dashboard, otlp } = await sandbox.serve(["--no-watch"]);
  const queries = Array.from({ length: 3000 }, (_item, row) => span(`root/q${row}`, [row / 1000, 4], { row }));
  const { body } = spansOf(
    span("root", [0, 9], { "session.id": "talk" }),
    span("root/ask", [5, 6], { "gen_ai.operation.name": "chat" }),
    span("ping", [0, 1], { "http.route": "/health" }, { trace: "other" }),
    ...queries,
  );
  await postJson(`${otlp}/v1/traces`, JSON.parse(body));
  const { page, go, press, sessions, detail } = await openPage(sandbox, dashboard);
  const rows = page.getByRole("listbox", { name: "Spans" }).getByRole("option");

  await see(sessions).toHaveCount(1);
  await page.getByRole("link", { name: "Other traces" }).click();
  await page.getByRole("link", { name: /ping/ }).click();
  await rows.first().click();
  await see(detail).toContainText("/health");

  await go("/sessions/talk");
  await page.getByRole("link", { name: "Spans" }).click();
  await see(page.getByText("3,002 spans").or(page.getByText("3002 spans"))).toBeVisible();
  expect(await rows.count()).toBeLessThan(100);
  await go(`/sessions/talk/spans?span=${queries[2500].spanId}`);
  await press("j");
  await see(detail.getByRole("region", { name: "Attributes" })).toContainText("2501");
  await see(rows.filter({ hasText: "q2501" })).toBeInViewport();

  await press("z");
  await see(rows).toHaveText([/root\+3001/]);
  await postJson(`${otlp}/v1/traces`, JSON.parse(spansOf(span("root/late", [8, 9])).body));
  await see(rows).toHaveText([/root\+3002/]);
  await press("Enter");
  await press("End");
  await see(rows.filter({ hasText: "late" })).toBeInViewport();
});
