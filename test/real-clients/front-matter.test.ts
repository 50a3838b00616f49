import { join } from "node:path";
import { expect } from "vitest";
import { globsOf, matchesGlob } from "../../core/harnesses/claude-code/common/instruction-files";
import { closedAfter, posixTest } from "../support/fixtures";
import { scanOf } from "../support/health";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

const READ = "src/[id]/cart/sum.ts";
const GLOBS = [
  "**/*.ts",
  "./src/**",
  "/SRC/",
  "cart/**",
  "cart/*.ts",
  "src/[id]/**",
  "src\\**",
  "'*.{js,ts}'",
  "'*.@(js|ts)'",
];
const RULES = [...GLOBS.map((glob) => `paths: ${glob}`), "paths:\n  - **/*.ts", 'paths: "a", "b"', "globs: lib"];
const AGENTS = [
  "Use when: asked",
  "Use\n  when: asked",
  '"a "b" c"',
  "a\nhint: [from] [to]",
  "a: b\r\nmodel: haiku\r",
  "|\n  a: b\nhint: [a] [b]",
  "",
];

posixTest("front matter and globs are read as the client reads them", async ({ sandbox }) => {
  const rules = RULES.map((fields, index) => [`.claude/rules/${index}.md`, `---\n${fields}\n---\nrule-${index}-end`]);
  const agents = AGENTS.map((own, index) => [
    `.claude/agents/${index}.md`,
    `---\nname: helper-${index}-end\ndescription: ${own}\n---\nHelp.`,
  ]);
  const { findings } = scanOf(sandbox, Object.fromEntries([...rules, ...agents, [READ, "1"]]));
  const script = [[use("Read", { file_path: join(sandbox.project, READ) })], [say("Done.")]];
  const model = await closedAfter(scriptedModel(script));
  const client = sandbox.spawn([CLAUDE, "-p", "Read it."], { ANTHROPIC_BASE_URL: model.url });
  client.child.stdin.end();
  await client.done;
  const [first, last] = [model.requests[0], model.requests.at(-1)].map(({ body }) => String(body));
  const loading = (isAlways, isOnRead) => (isAlways ? "always" : isOnRead ? "on reading" : "never");
  const expected = rules.map(([, text]) => globsOf(text));
  expect(
    expected.map((globs) =>
      loading(
        globs.length === 0,
        globs.some((glob) => matchesGlob(READ, glob)),
      ),
    ),
  ).toEqual(rules.map((_, index) => loading(first.includes(`rule-${index}-end`), last.includes(`rule-${index}-end`))));
  expect(agents.map(([path]) => findings.some((finding) => finding.path === path))).toEqual(
    agents.map((_, index) => !first.includes(`helper-${index}-end`)),
  );
});
