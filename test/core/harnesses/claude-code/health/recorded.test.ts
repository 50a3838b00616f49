import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { setSilenced } from "../../../../../db/sessions/alerts";
import { test } from "../../../../support/fixtures";
import { Recording, SPAN } from "../../../../support/recorded";

const SETTINGS = ".claude/settings.json";
const APPROVED = { permissionDecision: { decision: "accept", source: "user_temporary" } };
const REFUSED = { isError: true, permissionDecision: { decision: "reject", source: "user_reject" } };

describe("rule-never-loaded", () => {
  const RULE = ".claude/rules/api.md";
  const rule = (glob = "src/**/*.ts", body = "Validate input.") => ({
    [RULE]: `---\npaths:\n  - "${glob}"\n---\n${body}\n`,
  });
  const edits = (name) => (session) => session.loaded("CLAUDE.md", "Be brief.").edit(name);

  test("reports a rule whose files were edited, until its globs change", ({ sandbox }) => {
    const past = new Recording(sandbox, rule()).sessions(2, edits("src/a.ts"));
    expect(past.write(rule(undefined, "Reworded.")).findings("rule-never-loaded")).toMatchObject([
      {
        path: RULE,
        line: 2,
        evidence: `Such files were edited in 2 sessions of ${SPAN}, last of all src/a.ts.`,
      },
    ]);
    expect(past.write(rule("src/*.ts")).findings("rule-never-loaded")).toEqual([]);
  });

  test("is silent where loads are not logged, other files were edited, or the rule came later", ({ sandbox }) => {
    const past = new Recording(sandbox, { "CLAUDE.md": "Be brief." }).sessions(2, edits("src/a.ts")).write(rule());
    past.sessions(2, (session) => session.edit("src/a.ts")).sessions(2, edits("docs/a.md"));
    expect(past.sessions(1, edits("src/a.ts")).fork().findings("rule-never-loaded")).toEqual([]);
  });

  test("one load clears it, and is its last use", ({ sandbox }) => {
    const past = new Recording(sandbox, rule()).sessions(2, edits("src/a.ts"));
    past.sessions(1, (session) =>
      session.edit("a").attach({ type: "nested_memory", path: join(sandbox.project, RULE) }),
    );
    expect(past.findings("rule-never-loaded")).toEqual([]);
    expect(past.scan().parts.find(({ path }) => path === RULE).lastUse.session).toBe("s3");
  });
});

describe("unused-capability", () => {
  const skill = (name, more = "") => ({
    [`.claude/skills/${name}/SKILL.md`]: `---\ndescription: About ${name}\n${more}---\nSteps.`,
  });
  const works = (session) => session.run("ls");
  const unused = (past) => past.findings("unused-capability").map(({ about }) => about);
  const lists =
    (...tools) =>
    (session) =>
      works(
        session.told({ type: "deferred_tools_delta" }, `The following deferred tools are there:\n${tools.join("\n")}`),
      );

  test("every way of using a skill or an agent counts", ({ sandbox }) => {
    const files = Object.assign(
      {},
      ...["called", "typed", "scripted", "preloaded", "idle"].map((name) => skill(name)),
      {
        ".claude/agents/scout.md": "---\nname: scout\ndescription: Looks\nskills: [preloaded]\n---\nLook.",
        ".claude/agents/clerk.md": "---\nname: clerk\ndescription: Files\n---\nFile.",
      },
    );
    const past = new Recording(sandbox, files).sessions(9, works);
    expect(unused(past)).toEqual([]);
    past.sessions(1, (session) =>
      session
        .call("Skill", { skill: "called" })
        .call("Agent", { subagent_type: "scout", prompt: "Look" })
        .run("sh .claude/skills/scripted/go.sh")
        .answer()
        .prompt("<command-name>/typed</command-name>")
        .answer(),
    );
    expect(unused(past)).toEqual(["agent clerk", "skill idle"]);
    past.write({ ...skill("idle", "disable-model-invocation: true\n"), ...skill("new") });
    expect(unused(past.write({ [SETTINGS]: { permissions: { deny: ["Agent(clerk)"] } } }))).toEqual([]);
  });

  test("a listing gives the cost, and shows what was never offered", ({ sandbox }) => {
    const past = new Recording(sandbox, { ...skill("idle"), ...skill("hidden") }).sessions(10, (session) =>
      works(
        session.told({ type: "skill_listing" }, `The following skills are available:\n\n- idle: ${"x".repeat(342)}`),
      ),
    );
    expect(past.findings("unused-capability")).toMatchObject([
      {
        message: "The skill idle is not used in this project, and adds about 100 tokens to each request.",
        evidence: `It was on offer in 10 sessions of ${SPAN}, and was never called.`,
      },
    ]);
  });

  test("servers are found in the sessions, and clear when removed or gone from the list", ({ sandbox }) => {
    const past = new Recording(sandbox, { ".mcp.json": { mcpServers: { "my.db": {}, unapproved: {} } } });
    past.sessions(10, (session) =>
      lists("mcp__my_db__q", "mcp__mail__q", "mcp__docs__q")(session).call("mcp__docs__q", {}),
    );
    expect(unused(past)).toEqual(["MCP server mail", "MCP server my.db"]);
    expect(past.scan().parts.find(({ name }) => name === "docs")).toMatchObject({
      scope: "user",
      lastUse: { session: "s10" },
    });
    rmSync(join(sandbox.project, ".mcp.json"));
    expect(unused(past)).toEqual(["MCP server mail"]);
    expect(unused(past.sessions(1, lists("mcp__docs__q")))).toEqual([]);
  });

  test("a long list is cut short", ({ sandbox }) => {
    const files = Object.assign({}, ...[..."abcdefghi"].map((name) => skill(name)));
    const found = new Recording(sandbox, files).sessions(10, works).findings("unused-capability");
    expect(found).toHaveLength(6);
    expect(found[0].message).toContain("4 smaller parts");
  });
});

test("permission-rule-unused lists only the allow rules that were there and fitted nothing", ({ sandbox }) => {
  const allow = ["Bash(npm *)", "Bash(npm test)", "Edit(src/**)", "Read(//var/log/**)", "Bash(make *)", "mcp__old"];
  const settings = (more = []) => ({
    [SETTINGS]: { permissions: { allow: [...allow, ...more], deny: ["Bash(rm *)"] } },
  });
  const works = (session) => {
    for (let step = 0; step < 5; step++) session.run("tail /var/log/a && npm test").edit("src/a.ts");
  };
  const past = new Recording(sandbox, settings()).sessions(9, works);
  expect(past.fork().findings("permission-rule-unused")).toEqual([]);
  past.write(settings(["Bash(cargo *)"])).sessions(1, works);
  expect(past.findings("permission-rule-unused")).toMatchObject([
    {
      path: SETTINGS,
      evidence: `Unused in 10 sessions of ${SPAN}: Bash(make *) (line 1), mcp__old (line 1).`,
    },
  ]);
});

describe("always-approved", () => {
  const offered = (past) =>
    past.findings("always-approved").flatMap(({ snippet }) => JSON.parse(snippet).permissions.allow);
  const approving = (sandbox, command) =>
    new Recording(sandbox).sessions(5, (session, index) => session.run(command.replace("#", index), APPROVED));

  test.for([
    ["npm test", ["Bash(npm test)"]],
    ["npm run test:unit 2>&1 | tail -#", ["Bash(npm run test:unit)"]],
    ["npx vitest run src/#.test.ts", ["Bash(npx vitest run *)"]],
    ["make test V=#", []],
    ["make test deploy", []],
    ["npm run build:prod", []],
    ["npm test && rm -rf dist", []],
    ["sudo npm test", []],
    ["git push origin main", []],
    ["python3 -c 'print(#)'", []],
    ["curl https://example.com", []],
  ])("%s", ([command, rules], { sandbox }) => {
    expect(offered(approving(sandbox, command))).toEqual(rules);
  });

  test("offers hosts and tools that only look things up", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(5, (session, index) => {
      for (const url of [`https://docs.example.com/${index}`, "http://10.0.0.1/"])
        session.call("WebFetch", { url }, APPROVED);
      for (const tool of ["getTicket", "delete_ticket", "find_and_update"])
        session.call(`mcp__desk__${tool}`, {}, APPROVED);
    });
    expect(offered(past).sort()).toEqual(["WebFetch(domain:docs.example.com)", "mcp__desk__getTicket"]);
  });

  test.for([
    ["it is allowed", { [SETTINGS]: { permissions: { allow: ["Bash(npm *)"] } } }],
    ["an ask rule wants the prompt", { [SETTINGS]: { permissions: { ask: ["Bash(npm test)"] } } }],
    ["a red line forbids it", { "CLAUDE.md": "Never run `npm test`.\n" }],
  ])("is silent once %s", ([, files], { sandbox }) => {
    expect(offered(approving(sandbox, "npm test").write(files))).toEqual([]);
  });

  test("one refusal ends it, and a fork adds no approvals", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(4, (session) => session.run("npm test", APPROVED)).fork();
    expect(offered(past)).toEqual([]);
    expect(past.sessions(1, (session) => session.run("npm test", APPROVED)).findings("always-approved")).toMatchObject([
      { evidence: `It was approved 5 times in 5 sessions of ${SPAN}, and never refused.` },
    ]);
    expect(offered(past.sessions(1, (session) => session.run("npm test -- -u", REFUSED)))).toEqual([]);
  });
});

describe("red-line-broken", () => {
  const TEXT = "# Shop\n\n- Never run `git push --force`.\n- Never edit `dist/`.";
  const PUSH = "git add . && git push --force origin main";
  const broken = (sandbox) =>
    new Recording(sandbox, { "CLAUDE.md": TEXT }).sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).run(PUSH));

  test("cites the line and the call, and offers the rule that clears it", ({ sandbox }) => {
    const past = broken(sandbox);
    const found = past.findings("red-line-broken");
    expect(found).toMatchObject([
      {
        path: "CLAUDE.md",
        line: 3,
        evidence: `That happened in 1 session of ${SPAN}, last of all by Bash: ${PUSH}`,
        seenIn: { session: "s1", round: "req-s1-1" },
      },
    ]);
    expect(past.write({ [SETTINGS]: found[0].snippet }).findings("red-line-broken")).toEqual([]);
  });

  test.for([
    ["the line is taken out", { "CLAUDE.md": "# Shop\n" }],
    ["a wider rule asks", { [SETTINGS]: { permissions: { ask: ["Bash(git push *)"] } } }],
    [
      "a hook is added",
      { [SETTINGS]: { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "guard" }] }] } } },
    ],
  ])("clears when %s", ([, files], { sandbox }) => {
    expect(broken(sandbox).write(files).findings("red-line-broken")).toEqual([]);
  });

  test("is silent where the line was not sent, or the call was refused, approved or only a read", ({ sandbox }) => {
    const past = new Recording(sandbox, { "CLAUDE.md": TEXT });
    past.sessions(1, (session) => session.loaded("CLAUDE.local.md", "Be brief.").run(PUSH));
    past.sessions(1, (session) =>
      session.loaded("CLAUDE.md", TEXT).run(PUSH, REFUSED).run(PUSH, APPROVED).run("cat dist/a.js"),
    );
    expect(past.findings("red-line-broken")).toEqual([]);
    past.sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).edit("dist/a.js"));
    expect(past.findings("red-line-broken")).toMatchObject([{ line: 4 }]);
  });
});

describe("recurring-pitfall", () => {
  const slips = (session, index) => session.edit(`src/${index}.ts`, "debugger;").answer();

  test("needs three sessions, and clears after five without it", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(2, slips).fork();
    expect(past.findings("recurring-pitfall")).toEqual([]);
    expect(past.sessions(1, slips).findings("recurring-pitfall")).toMatchObject([
      {
        path: ".",
        about: "leftover-debugger",
        evidence: expect.stringContaining("in 3 sessions of the 30 days up to"),
      },
    ]);
    expect(past.sessions(5, (session) => session.run("ls")).findings("recurring-pitfall")).toEqual([]);
  });

  test("muting its alerts clears it", ({ sandbox }) => {
    const past = new Recording(sandbox).sessions(3, slips);
    expect(past.findings("recurring-pitfall")).toHaveLength(1);
    setSilenced(past.store, "leftover-debugger", true);
    expect(past.findings("recurring-pitfall")).toEqual([]);
  });

  test("a lint rule that is broken again and again points at its file, until that changes", ({ sandbox }) => {
    const LINT = ".claude/skills/project-lint/rules.json";
    const rules = (pattern) => ({ [LINT]: { rules: [{ id: "no-var", pattern, fix: "Use const." }] } });
    const past = new Recording(sandbox, rules("\\bvar ")).sessions(3, (session) => session.edit("a.js", "var a"));
    expect(past.findings("recurring-pitfall")).toMatchObject([
      { path: LINT, about: expect.stringContaining("no-var") },
    ]);
    expect(past.write(rules("^var x")).findings("recurring-pitfall")).toEqual([]);
  });
});
