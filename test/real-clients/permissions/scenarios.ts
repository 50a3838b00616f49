// Seeded sets of rules, and calls that are likely to meet them.

import { seededBytes } from "../../support/random";

const COMMANDS = [
  "npm test",
  "npm run build",
  "npm run test:unit -- --watch",
  "npm run builder",
  "npmx run build",
  "npm  run   build",
  "npm run 'build'",
  'npm run "lint && fix"',
  "git push origin main",
  "git push --force",
  "git commit -m 'one; two'",
  'git commit -m "修复"',
  "git status",
  "git log --oneline",
  "make",
  "make deploy",
  "curl https://example.test/a",
  "ls -la",
  "cat src/a.ts",
  "cat .env",
  "head -n 3 secrets/key.txt",
  "cat {root}/extra/note.txt",
  "grep -r token src",
  "echo done",
  "date",
  "jq . package.json",
  "rm src/a.ts",
  "mkdir -p out/new",
  "touch docs/new.md",
  "find . -name '*.ts' -delete",
];
const PREFIXES = [
  "NODE_ENV=test ",
  "DEBUG=1 ",
  "LANG=C NO_COLOR=1 ",
  "timeout 30 ",
  "nice -n 5 ",
  "nohup ",
  "time ",
  "sudo ",
];
const SUFFIXES = [" 2>&1", " > /dev/null", " > out/log.txt", " >> docs/log.md", " # note", " $(make)", " $HOME", " &"];
const JOINS = [" && ", " || ", "; ", " | ", "\n"];
const COMMAND_PATTERNS = [
  "npm test",
  "npm *",
  "npm*",
  "npm:*",
  "npm run:*",
  "npm run build",
  "npm run build*",
  "npm run test:*",
  "npm run * --watch",
  "git *",
  "git push:*",
  "git push *",
  "git * main",
  "* --force",
  "git commit *",
  "git status",
  "make",
  "make *",
  "curl *",
  "cat *",
  "ls:*",
  "rm *",
  "mkdir:*",
  "find *",
  "echo *",
  "DEBUG=1 npm *",
  "sudo *",
];

const FILES = [
  ...[
    "src/a.ts",
    "src/deep/b.ts",
    "lib/src/c.ts",
    "docs/guide.md",
    "docs/说明 一.md",
    ".env",
    "lib/.env",
    "secrets/key.txt",
  ].map((name) => `shop/${name}`),
  "home/notes/todo.md",
  "home/.claude/docs/own.md",
  "extra/note.txt",
  "flags/docs/near.md",
];
const NEW_FILES = [
  "shop/src/new.ts",
  "shop/docs/sub/new.md",
  "shop/.vscode/tasks.json",
  "shop/.npmrc",
  "home/notes/new.md",
  "extra/new.txt",
];
const PATH_PATTERNS = [
  "src/**",
  "./src/**",
  "/src/**",
  "src/*",
  "src/*.ts",
  "**/src/**",
  "*.md",
  "**/*.ts",
  ".env",
  "./.env",
  "/.env",
  "docs",
  "docs/",
  "/docs/**",
  "secrets/**",
  "**",
  "~/notes/**",
  "~/notes/*.md",
  "/{root}/extra/**",
  "{root}/extra/**",
  "//**/*.txt",
];

const OTHER_CALLS = [
  ...["store__get_item", "store__put_item", "store2__get_list"].map((name) => ({ tool: `mcp__${name}`, input: {} })),
  ...["deploy", "review", "review-pr"].map((skill) => ({ tool: "Skill", input: { skill } })),
  ...["auditor", "Explore"].map((type) => ({
    tool: "Agent",
    input: { subagent_type: type, description: "Look", prompt: "Look" },
  })),
  ...["example.test", "api.example.test", "a.b.EXAMPLE.test", "notexample.test"].map((host) => ({
    tool: "WebFetch",
    input: { url: `https://${host}/page`, prompt: "Read" },
  })),
];
const OTHER_RULES = [
  "mcp__store",
  "mcp__store__*",
  "mcp__store__get_*",
  "mcp__store__put_item",
  "mcp__store2",
  "mcp__*",
  "Skill",
  "Skill(deploy)",
  "Skill(review)",
  "Skill(review *)",
  "Skill(review:*)",
  "Agent(auditor)",
  "Agent(Explore)",
  "Task(Explore)",
  "WebFetch",
  "WebFetch(domain:example.test)",
  "WebFetch(domain:*.example.test)",
  "WebFetch(domain:api.*.test)",
];
const LAYERS = ["user", "project", "local", "flag", "cli"];
const MODES = ["default", "default", "default", "acceptEdits", "dontAsk", "bypassPermissions"];

function picker(seed) {
  let draws = 0;
  return (items) => items[seededBytes(`${seed}:${draws++}`, 4).readUInt32BE() % items.length];
}

function shellCall(pick) {
  const simple = () => pick(["", "", "", pick(PREFIXES)]) + pick(COMMANDS);
  const line = pick([simple(), simple(), simple() + pick(JOINS) + simple()]);
  return { tool: "Bash", input: { command: line + pick(["", "", "", pick(SUFFIXES)]) } };
}

function fileCall(pick) {
  const [old, fresh] = [pick(FILES), pick(NEW_FILES)].map((name) => `{root}/${name}`);
  return pick([
    { tool: "Read", input: { file_path: old } },
    {
      tool: "Write",
      input: { file_path: fresh.replace(/\/new\./, `/new${pick([..."0123456789"])}.`), content: "new\n" },
    },
  ]);
}

export function scenario(seed) {
  const pick = picker(seed);
  const times = (count, make) => Array.from({ length: count }, make);
  const rules = [
    ...times(9, () => `Bash(${pick(COMMAND_PATTERNS)})`),
    ...times(6, () => `${pick(["Read", "Edit", "Edit", "Write"])}(${pick(PATH_PATTERNS)})`),
    ...times(4, () => pick(OTHER_RULES)),
  ];
  const settings = {};
  for (const rule of rules) {
    const [layer, drawn] = [pick(LAYERS), pick(["allow", "allow", "allow", "allow", "ask", "deny"])];
    // There is no flag for ask rules.
    const behavior = layer === "cli" && drawn === "ask" ? "deny" : drawn;
    settings[layer] ??= { permissions: { allow: [], ask: [], deny: [] } };
    settings[layer].permissions[behavior].push(rule);
  }
  const calls = [
    ...times(18, () => shellCall(pick)),
    ...times(10, () => fileCall(pick)),
    ...times(4, () => pick(OTHER_CALLS)),
  ];
  const distinct = [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
  return { settings, mode: pick(MODES), calls: distinct, files: FILES };
}
