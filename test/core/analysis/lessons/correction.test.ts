import { expect, test } from "vitest";
import { correctionOf, onlyPointsTo, withLines } from "../../../../core/analysis/lessons/learn/fixes/correction";
import { withInstruction } from "../../../../core/analysis/lessons/learn/fixes/instruction";

const command = (did, instead?) => ({ kind: "command", did, instead, harnesses: [] });
const path = (did, instead) => ({ kind: "path", did, instead, harnesses: [] });

function corrected(source, at, habit) {
  const { examples, ...own } = correctionOf(source, at, habit, "NOTE.");
  return withLines(source, new Map([...examples, [own.at, own.line]]));
}

test.each([
  ["Run `npm run tests -- -u` first.", command("npm run tests", "npm test"), "Run `npm test -- -u` first."],
  ["Run `cd a && python x.py` for python.", command("python", "python3"), "Run `cd a && python3 x.py` for python."],
  ["Run `tsc`, or `tsc -b`.", command("tsc", "tsc -b"), "Run `tsc -b`, or `tsc -b`."],
  [
    "Run `make a` or `make a:b` or `make a-b`.",
    command("make a", "make $&"),
    "Run `make $&` or `make a:b` or `make a-b`.",
  ],
  ["Run `pytest --cov=app -q`.", command("pytest --cov", "pytest"), "Run `pytest -q`."],
  ["Run `pytest --cov app`.", command("pytest --cov", "pytest"), "Run `pytest --cov app`. NOTE."],
  ["Run `jest --reporter=dot`.", command("jest --reporter", "jest --reporters=dot"), "Run `jest --reporters=dot`."],
  ["Always run npm run tests first.", command("npm run tests", "npm test"), "Always run npm test first."],
  ["See [it](./docs/a.md), old/docs/a.md.", path("docs/a.md", "a.mdx"), "See [it](./a.mdx), old/docs/a.md."],
  ["先读 `文档/说明.md`。", path("文档/说明.md", "说明.md"), "先读 `说明.md`。"],
  ["Run `./bin/seed.sh`.", command("bin/seed.sh", "bash bin/seed.sh"), "Run `bash bin/seed.sh`."],
  ["Run `node ./a/b.js`.", command("node a/b.js", "tsx a/b.js"), "Run `tsx a/b.js`."],
  ["Run `.\\bin\\b.ps1 -R`.", command("./bin/b.ps1 -R", "./bin/b.ps1 -C"), "Run `.\\bin\\b.ps1 -C`."],
  ["See `docs\\a.md`, `old\\docs\\a.md`.", path("docs/a.md", "docs/b.md"), "See `docs\\b.md`, `old\\docs\\a.md`."],
  ["先读docs/a.md。", path("docs/a.md", "a.md"), "先读a.md。"],
])("in %s only what fails is replaced", (line, habit, wanted) => {
  expect(corrected(line, 1, habit)).toBe(wanted);
});

test.each([
  ["- Prefix all with `wrap`\n- Be brief\n", 1, "- Prefix all with `wrap`. NOTE.\n- Be brief\n"],
  [
    "Prefix all with `wrap`, as it\nis short.\nBe brief.\n",
    1,
    "Prefix all with `wrap`, as it\nis short. NOTE.\nBe brief.\n",
  ],
  ["Use `wrap`, as in:\n```\nwrap ls\n```\n", 1, "Use `wrap`, as in (NOTE.):\n```\nwrap ls\n```\n"],
  [
    "| a | b |\n|---|---|\n| all | `wrap` |\n| c | d |\n",
    3,
    "| a | b |\n|---|---|\n| all | `wrap` (NOTE.) |\n| c | d |\n",
  ],
  ["## Use `wrap`\n\nBe brief.\n", 1, "## Use `wrap`\n\nNOTE.\n\nBe brief.\n"],
  ["```sh\nwrap CMD\nls\n```\nBe brief.\n", 2, "```sh\nwrap CMD\nls\n```\n\nNOTE.\nBe brief.\n"],
])("a note on a general rule leaves its Markdown whole: %j", (source, at, wanted) => {
  expect(corrected(source, at, command("wrap bun", "bun"))).toBe(wanted);
});

test("examples of the failing form are corrected, but not those that warn of it", () => {
  const lines = (right, note = "") => [
    `\ufeffPrefix all with \`wrap\`.${note}`,
    "",
    "```sh",
    `wrap git add . && ${right} test`,
    "# Wrong",
    "wrap bun x",
    "# Right",
    `${right} x`,
    "```",
    "Never run `wrap bun publish`.",
    "",
    "Do not use:",
    "- `wrap bun pm`",
    "",
    `Lint with \`${right} lint\`, and see \`wrap bunx\`.`,
  ];
  expect(corrected(lines("wrap bun").join("\r\n"), 1, command("wrap bun", "bun"))).toBe(
    lines("bun", " NOTE.").join("\r\n"),
  );
});

test("instructions gather under one heading, in the file's own line ends, and none is added twice", () => {
  const once = withInstruction("\ufeff# Shop\r\n\r\nBe brief.", "- One.");
  const twice = withInstruction(`${once}\r\n## Other\r\n`, "- Two.");
  expect(twice).toBe(
    "\ufeff# Shop\r\n\r\nBe brief.\r\n\r\n## Lessons from past sessions\r\n\r\n- One.\r\n- Two.\r\n\r\n## Other\r\n",
  );
  expect(withInstruction("- Be brief.\n", "- One.")).toBe("- Be brief.\n- One.\n");
  expect(() => withInstruction(twice, "- Two.")).toThrow("there already, at line 8");
  expect(() => withInstruction("```\nopen\n", "- One.")).toThrow("would not be read");
});

test.each([
  ["- Be brief\n- Specs live in `./specs/`.\n- Be kind\n", true],
  ["# Specs\nRead `specs` first.\n", true],
  ["\n- Read `specs`, and be brief.\n", false],
  ["\n- Read `specs`. Be brief.\n", false],
  ["\n- Run `cd specs && make`.\n", false],
  ["\n- In `specs`\n  - be brief\n", false],
  ["Be brief when you\nread `specs`.\n", false],
])("whether the second line of %j only points to a path", (source, wanted) => {
  expect(onlyPointsTo(source, 2, "specs")).toBe(wanted);
});
