import { expect } from "vitest";
import { barriersOn } from "../support/accessibility";
import { openPage, see } from "../support/browser";
import { test } from "../support/fixtures";
import { say, use } from "../support/model";
import { Transcript } from "../support/transcript";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const image = (source) => ({ type: "image", source });
const PROMPT = "Größenprüfung für „Straße“: 请修复登录页面 𠮷";
const ANSWER = `## Änderungen

**注意：**这里。 ![chart](https://site.example/chart.png) <img src="https://site.example/raw.png">

| Datei | 状态 |
| ----- | ---- |
| a.py  | 完成 |

\`\`\`python
def größe(): return "大"
\`\`\``;
const LOG = Array.from({ length: 1500 }, (_item, line) => `\u001b[32m第${line + 1}行\u001b[0m`).join("\r\n");

function session() {
  const edit = {
    file_path: "/work/shop/a.ts",
    old_string: 'const size = "klein";',
    new_string: 'const size = "groß";',
    replace_all: true,
  };
  const lines = [`-${edit.old_string}`, `+${edit.new_string}`];
  return new Transcript()
    .prompt([
      { type: "text", text: PROMPT },
      image({ type: "base64", media_type: "image/png", data: PIXEL }),
      image({ type: "url", url: "https://site.example/prompt.png" }),
    ])
    .response(1, [say(ANSWER), use("Edit", edit, "edit")])
    .result("edit", "Done.", { toolUseResult: { structuredPatch: [{ oldStart: 41, newStart: 41, lines }] } })
    .response(2, [say(`${">".repeat(9000)} tief`), use("Bash", { command: "cat /work/shop/build.log" }, "log")])
    .result("log", LOG)
    .response(3, [
      use("Read", { file_path: "/work/shop/shot.png" }, "shot"),
      use("Read", { file_path: "a.md" }, "rule"),
    ])
    .result("rule", "1\t---\n2\tpaths: src\n3\t---\n4\t# Regeln")
    .result("shot", [image({ type: "base64", media_type: "image/png", data: PIXEL })]);
}

test("recorded text is rendered, highlighted, folded and copied, and a pane that fails recovers", async ({
  sandbox,
}) => {
  await sandbox.json("import", sandbox.write("logs/session-a.jsonl", String(session())));
  const server = await sandbox.serve(["--no-watch"]);
  const { page, go, press, steps, detail, tolerate } = await openPage(sandbox, server.dashboard, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const copied = async (button) => {
    await button.press("Enter");
    await see(detail.getByRole("button", { name: "Copied" })).toBeAttached();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await go("/sessions/session-a?view=rounds");

  await see(detail.getByRole("heading", { name: "Änderungen" })).toBeVisible();
  await see(detail.locator("strong")).toHaveText("注意：");
  await see(detail.getByRole("cell", { name: "完成" })).toBeVisible();
  await see(detail).toContainText('<img src="https://site.example/raw.png">');
  await see(detail.locator("img")).toHaveCount(0);
  await see(detail.locator(".hljs-keyword")).toHaveText(["def", "return", "const", "const"]);
  await see(detail.locator("mark")).toHaveText(["klein", "groß"]);
  await see(detail).toContainText(/Replaces every occurrence\..*41−const size = "klein";41\+const/);
  expect(await barriersOn(page)).toEqual([]);
  expect(await copied(detail.getByRole("button", { name: "Copy as Markdown" }))).toBe(ANSWER);

  await press("k");
  await see(detail).toContainText(PROMPT);
  await see(detail.getByRole("figure")).toHaveText([/1 × 1/]);

  await steps.filter({ hasText: "cat build.log" }).click();
  await see(detail).toContainText(">>> tief");
  await see(detail).toContainText("cat /work/shop/build.log");
  await see(detail).not.toContainText("第15行");
  expect((await copied(detail.getByRole("button", { name: "Copy", exact: true }).last())).split("\r\n")).toHaveLength(
    1500,
  );
  await detail.getByRole("button", { name: /^Show more/ }).click();
  await detail.getByRole("button", { name: /^Show all/ }).click();
  await see(detail).toContainText("第1499行 第1500行");

  tolerate(/status of 500/);
  await page.route("**/detail?*", (route) => route.fulfill({ status: 500 }), { times: 1 });
  await press("j");
  await see(detail.getByRole("alert")).toContainText("Reins answered 500");
  await detail.getByRole("button", { name: "Try again" }).click();
  await see(detail.locator(".hljs-section")).toHaveText(["# Regeln"]);
  await see(detail.locator(".hljs-attr")).toHaveText(["paths:"]);
  await detail.getByRole("img", { name: "Image" }).click();
  await see(page.getByRole("dialog", { name: "Image" })).toContainText("1 × 1");
  await press("Escape");

  await server.stop();
  await see(page.getByText("The dashboard has lost its server")).toBeVisible();
});
