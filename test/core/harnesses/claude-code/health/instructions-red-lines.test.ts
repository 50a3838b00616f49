import { expect, test } from "vitest";
import { redLinesOf } from "../../../../../core/harnesses/claude-code/health/files/red-lines";

const linesOf = (text, role = "instructions") =>
  redLinesOf([{ path: "/shop/CLAUDE.md", role, scope: "project", text }], {
    project: "/shop",
    tree: { folders: ["apps", "apps/web"] },
  });
const rulesOf = (text, role?) => linesOf(text, role).flatMap(({ rules }) => rules);

test.each([
  ["- **NEVER** run `git reset --hard`.", ["Bash(git reset --hard *)"]],
  ["You must not use `npm` or `yarn`; use `pnpm`.", ["Bash(npm *)", "Bash(yarn *)"]],
  ["Always use `uv`, never `pip`.", ["Bash(pip *)"]],
  ["Never force push to main.", ["Bash(git push --force * main)", "Bash(git push -f * main)"]],
  ["NEVER use git reset --hard.", ["Bash(git reset --hard *)"]],
  ["Do not modify files in migrations/.", ["Edit(**/migrations/**)"]],
  ["禁止修改.env文件", ["Edit(**/.env)"]],
  ["`go.sum` must never be edited.", ["Edit(**/go.sum)"]],
  ["`git clean` is forbidden.", ["Bash(git clean *)"]],
  ["Never push to `main`, never skip a test or a review.", ["Bash(git push * main)"]],
  ["Never force-push.", ["Bash(git push --force *)", "Bash(git push -f *)"]],
  ["Never push directly to `main` or `develop`.", ["Bash(git push * main)", "Bash(git push * develop)"]],
  ["禁止直接推送到 main 分支。", ["Bash(git push * main)"]],
  ["- `src/api.ts` is generated: do not edit it by hand.", ["Edit(**/src/api.ts)"]],
  ["Don't use `--no-verify`", ["Bash(git * --no-verify*)"]],
  ["Never run `pytest`. Run `pytest -n 4`.", ["Bash(pytest)"]],
  ["Do not edit files in `src/generated/` by hand.", ["Edit(**/src/generated/**)"]],
  ["Never read or modify `.env`.", ["Read(**/.env)", "Edit(**/.env)"]],
  ["禁止执行 `git push --force`。", ["Bash(git push --force *)"]],
  ["- 不要手动修改 `dist/` 目录下的文件", ["Edit(**/dist/**)"]],
  [
    "Never run:\n\n- `terraform apply`\n- `make deploy`\n\nRun `make test`.",
    ["Bash(terraform apply *)", "Bash(make deploy *)"],
  ],
  [
    "These files must **never** be changed:\n- `keys/` (signed)\n- `go.sum` (read-only)",
    ["Edit(**/keys/**)", "Edit(**/go.sum)"],
  ],
  ["## Red lines\n- Never edit `.env`.", ["Edit(**/.env)"]],
  ["## Forbidden\n- Never run `make clean`.", ["Bash(make clean *)"]],
  ["Frontend:\n- Never run `git reset --hard`.", ["Bash(git reset --hard *)"]],
  ["Frontend:\n- Never use `npm`.\n\nNever use `sudo`.", ["Bash(sudo *)"]],
  ["## 禁止\n- 修改 `go.sum`", ["Edit(**/go.sum)"]],
])("%s is a red line", (text, rules) => expect(rulesOf(text)).toEqual(rules));

test.each([
  "Never run `git push` unless asked.",
  "Never run `git push`\nwithout asking.",
  "In CI these must never be changed:\n- `go.sum`",
  "Frontend:\n- Never use `npm`.",
  "Frontend:\nNever use `npm`.",
  "**Backend**\n\nNever run `make clean`.",
  "- Frontend: never edit `package.json`.",
  "## Python\n- Never use `pip`.",
  "## Web conventions\n- Never use `npm`.",
  "Never force push to shared branches.",
  "Never use git rebase on shared branches.",
  "Do not change input/output formats.",
  "When releasing, do not run `npm test`.",
  "未经允许不要执行 `git push`",
  "Never use `any` or `console.log`.",
  "Do not modify `process.env`.",
  "Don't forget to run `npm test`.",
  "```\nNever run `rm -rf`.\n```",
  "<!-- Never run `rm -rf`. -->",
])("%s is none", (text) => expect(rulesOf(text)).toEqual([]));

test("a rule for some files speaks of what they hold", () => {
  expect(rulesOf("---\npaths: ['*.sh']\n---\nNever use `sudo`.", "rule")).toEqual([]);
});

test("a red line has its place, whatever the line ends", () => {
  expect(linesOf("\ufeff---\r\na: b\r\n---\r\n\r\n- Never use `sudo`.\r\n")).toEqual([
    { path: "/shop/CLAUDE.md", line: 5, text: "Never use `sudo`.", rules: ["Bash(sudo *)"] },
  ]);
});
