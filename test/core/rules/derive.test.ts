import { expect, test } from "vitest";
import { cut, wholeText } from "../../../core/rules/cut";
import { derivedChecks } from "../../../core/rules/derive";

const checksOf = (source) => cut(source).passages.flatMap((passage) => derivedChecks(passage));
const before = (moment, run, more = {}) => ({ kind: "run-before", run, before: moment, ...more });

const FILE = [
  "---",
  "paths: src/**",
  "---",
  "# Shop",
  "",
  "Prices are in cents. Totals are",
  "rounded last, e.g. By the till.",
  "<!-- Never run `make old`. -->",
  "",
  "- One item. It has two sentences,",
  "  and two lines.",
  "",
  "## Before every commit",
  "```sh",
  "make lint # fast",
  "```",
  "",
  "| Tool | Use |",
  "| --- | --- |",
  "| make | all |",
];

test.for([
  ["as it is", FILE.join("\n")],
  ["with a BOM and CRLF", `\ufeff${FILE.join("\r\n")}`],
])("a file is cut into sentences, items, rows and headings with fences, %s", ([, source]) => {
  expect(cut(source).passages.map((own) => [own.line, own.endLine, wholeText(own)])).toEqual([
    [6, 6, "Prices are in cents."],
    [6, 7, "Totals are rounded last, e.g. By the till."],
    [10, 11, "One item. It has two sentences, and two lines."],
    [13, 16, "Before every commit `make lint`"],
    [20, 20, "| make | all |"],
  ]);
});

test.for([
  ["Always run `npm test` before committing.", before("commit", ["npm test"])],
  ["Before pushing, run `make lint` and `make test`.", before("push", ["make lint", "make test"])],
  ["`cargo test` must pass before each commit.", before("commit", ["cargo test"], { pass: true })],
  ["Run `bin/lint` before committing.", before("commit", ["bin/lint"])],
  ["Before committing or opening a PR, run these:\n\n```\nmake all\n```", before("commit", ["make all"])],
  ["- Before committing, run:\n  - `make all`", before("commit", ["make all"])],
  ["After completing a task, run `make all`.", before("end", ["make all"])],
  ["Run `pytest` after every change.", before("end", ["pytest"])],
  ["After editing `proto/`, run `buf generate`.", before("end", ["buf generate"], { files: ["proto/"] })],
  ["Run `tox -e all` before opening a PR.", before("gh pr create", ["tox -e all"])],
  ["## Before committing\n\n```bash\n# all\nmake fmt && make test\n```", before("commit", ["make fmt", "make test"])],
  ["Before every commit:\n\n1. Types: `make typecheck`", before("commit", ["make typecheck"])],
  ["Before every commit:\n\n1. Run the compiler: `npx tsc`", before("commit", ["npx tsc"])],
  ["## Before committing\n\n- Types: `npx tsc`", before("commit", ["npx tsc"])],
  ["Before pushing:\n\n1. **Format the code:**\n\n   ```sh\n   black .\n   ```", before("push", ["black ."])],
  ["After any change, run `make vet` and fix errors or warnings.", before("end", ["make vet"])],
  ["Never run `make seed`. No exceptions.", { kind: "never-run", commands: ["make seed"] }],
  ["Never use `git stash`. `git clean` loses work too.", { kind: "never-run", commands: ["git stash"] }],
  ["Run `ruff check` and `pytest` before committing.", before("commit", ["ruff check", "pytest"])],
  ["提交前必须运行 `make check`。", before("commit", ["make check"])],
  ["Never push directly to `main`.", { kind: "never-run", commands: ["git push * main"] }],
  ["Use `pnpm` instead of `npm`.", { kind: "never-run", commands: ["npm"], instead: ["pnpm"] }],
  ["```sh\n# Do NOT use db:reset directly\n```", { kind: "never-run", commands: ["db:reset"] }],
  ["Use pnpm, never `yarn`.", { kind: "never-run", commands: ["yarn"] }],
  ["Agents must not run `make seed`.", { kind: "never-run", commands: ["make seed"] }],
  ["Do not edit `.pb.go` files.", { kind: "never-edit", files: ["**/*.pb.go"] }],
  ["Run `make all` before pushing. It must pass.", before("push", ["make all"], { pass: true })],
  ["Never push to `main`, never skip a test or a review.", { kind: "never-run", commands: ["git push * main"] }],
  ["Do not edit `dist/`.", { kind: "never-edit", files: ["**/dist/**"] }],
  [
    "Always pass `--locked` when running `cargo build`.",
    { kind: "run-with", commands: ["cargo build"], flag: "--locked" },
  ],
  ["**Always prefix commands with `dotenv`**.", { kind: "run-with", commands: ["*"], prefix: "dotenv" }],
  ["Read `docs/api.md` before editing `api/`.", { kind: "read-first", read: ["docs/api.md"], files: ["api/"] }],
])("derives the check of: %s", ([source, check]) => {
  expect(checksOf(source)).toEqual([check]);
});

test.for([
  "If you touch the schema, run `make gen` before committing.",
  "Run `make gen` before committing changes to the schema.",
  "After changing endpoints, run `make client`.",
  "Run `npm test` or `npm run check` before committing.",
  "The hook runs `npm test` before each commit.",
  "Do not run `npm test` before every commit.",
  "Run `pytest <file>` after each change.",
  "## Before committing\n\n```sh\nmake test\n# or\nmake quick\n```",
  "Before committing:\n\n- **Server**: `go vet`, `go test`\n- **App**: `swift test`",
  "Run `npm run lint/test` before committing.",
  "Run `cargo test` and `clippy` before committing.",
  "Undo it by hand, never `git restore`.",
  "The importer must not modify `prices.json`.",
  "[Hard] On the staging host, never run `make seed`.",
  "Never run `web_search`.",
  "Never run `make seed`, a migration, or any other script.",
  "Never force-push (`--force`, `--mirror`).",
  "## Rules for changing prices\n\nRun `make prices` after every change.",
  "When the shell is fish, take care.\n\n- Use `pnpm` instead of `npm`.",
  "Use `pnpm ...` instead of `npm ...`.",
  "Before committing, run the tests and `make lint`.",
  "Never edit `package.version`.",
  "Never edit `keys/`, the lock file, settings or anything in `ops/`.",
  "Tests never read `.env`.",
  "Never run `make all` as a first step.",
  "Never run `make seed`. The exception is a new database.",
  "- Never run `make seed`. The exception is a new database.",
  "Use `git switch` for branches, never `git checkout`.",
  "## When releasing\n\n### Rules\n\n- Do not edit `prices.json`.",
  "- On the staging host\n  - Use `pnpm` instead of `npm`.",
  "## Adding a route\n\nRun `make routes` before committing.",
  "## The till (`till/`)\n\nRun `make test` before committing.",
  "Server:\n\n- Run `go vet` before committing.",
  "**New dependency:** run `npm audit` before committing.",
  "After a schema change, run `make gen` before committing.",
  "Run `npm test` in `web` before committing.",
  "## Before committing\n\n- Server tests: `go test`",
  "## Before committing\n\n```sh\ncd web && npm test\n```",
  "## Before committing\n\n```sh\n# Server\ngo vet\n# App\nswift test\n```",
  "Use `const` instead of `var`.",
  "Never use `node:fs` directly.",
])("derives none from: %s", (source) => {
  expect(checksOf(source)).toEqual([]);
});
