import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makeFiveLayer } from "../support/five-layer";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

posixTest("each of the example's six hooks does its job", async ({ sandbox }) => {
  makeFiveLayer(sandbox);
  await sandbox.spawn(["git", "init", "--initial-branch", "coupons"]).done;
  const file_path = join(sandbox.project, "src", "cart", "coupon.js");
  const edit = (old_string, new_string) => [use("Edit", { file_path, old_string, new_string })];
  const model = await closedAfter(
    scriptedModel([
      [use("Write", { file_path, content: "export const off = parseFloat(1);\n" })],
      edit("parseFloat(1)", "2"),
      edit("2", "3"),
      edit("3", "4"),
      edit("4;", "5;  \ndebugger;"),
      [use("Bash", { command: "npm test" }), use("Bash", { command: "npm run lint" })],
      [say("Done.")],
      [say("<summary>A coupon was added.</summary>")],
    ]),
  );
  const claude = async (...args) => {
    const { child, done } = sandbox.spawn([CLAUDE, "-p", ...args], { ANTHROPIC_BASE_URL: model.url });
    child.stdin.end();
    return (await done).stdout;
  };
  const bodies = () => model.requests.filter(({ url }) => /messages(\?|$)/.test(url)).map(({ body }) => String(body));
  const times = (text) => bodies().map((body) => body.split(text).length - 1);

  const stream = await claude("Add a coupon", "--output-format", "stream-json", "--verbose");
  expect(times("Environment check: all is well.")).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(times("The guide for src/cart/coupon.js is docs/cart.md")).toEqual([0, 1, 1, 1, 1, 1, 1]);
  expect(times("src/cart/coupon.js:1 [no-float-money]")).toEqual([0, 1, 1, 1, 1, 1, 1]);
  expect(times("That was edit")).toEqual([0, 0, 0, 0, 0, 1, 1]);
  expect(readFileSync(file_path, "utf8")).toBe("export const off = 5;\ndebugger;\n");
  expect(bodies().at(-1)).toMatch(/pass 1.*No faults|No faults.*pass 1/);
  expect(stream).toContain("A breakpoint is left in src/cart/coupon.js.");

  await claude("--continue", "/compact");
  await claude("--continue", "Go on");
  expect(bodies().at(-1)).toMatch(/Git state before the compaction:\\n## .*coupons/);
});
