import { expect, test } from "vitest";
import { evaluate, readPermissions } from "../../../../core/harnesses/claude-code/permissions";

const PLACE = { project: "/work/shop", home: "/home/dev" };
const PROJECT = "/work/shop/.claude/settings.json";
const USER = "/home/dev/.claude/settings.json";

const settings = (permissions, path = PROJECT, scope = "project") => ({
  role: "settings",
  scope,
  path,
  text: typeof permissions === "string" ? permissions : JSON.stringify({ permissions }, null, 2),
});
const check = (files, tool, input, place = PLACE) => evaluate(tool, input, readPermissions(files), place);
const run = (permissions, command) => check([settings(permissions)], "Bash", { command });

test("a rule is given with its file and line, and with the rules that it overrode", () => {
  const files = [
    settings({ allow: ["Bash(ls)", "Bash(git *)"] }),
    settings({ deny: ["Bash(git push:*)"] }, USER, "user"),
  ];
  expect(check(files, "Bash", { command: "make && git push origin" })).toMatchObject({
    verdict: "deny",
    rules: [{ text: "Bash(git push:*)", path: USER, line: 4, part: "git push origin" }],
    overridden: [{ text: "Bash(git *)", path: PROJECT, line: 5 }],
  });
});

test.for([
  ["git commit -m 'a && rm -rf x'", "allow"],
  ["git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\"", "allow"],
  ["git commit -m $(whoami)", "ask"],
  ["git commit; make", "ask"],
  ["NODE_ENV=test timeout 5 git commit", "allow"],
  ["PATH=. git commit", "ask"],
  ["git commit > log.txt", "ask"],
  ["echo $(sudo /bin/rm x)", "deny"],
  ["cat < .env", "deny"],
  ["git commit -m 'unclosed", "ask"],
])("%j: %s", ([command, verdict]) => {
  expect(run({ allow: ["Bash(git commit *)"], deny: ["Bash(rm *)", "Read(.env)"] }, command).verdict).toBe(verdict);
});

test("paths of a session on Windows match as the client spells them", () => {
  const files = [settings({ allow: ["Edit(/src/**)"], deny: ["Read(//c/**/.env)"] })];
  const verdict = (tool, file_path) => check(files, tool, { file_path }, { project: "C:\\work\\shop" }).verdict;
  expect(verdict("Write", "C:\\work\\shop\\src\\a.ts")).toBe("allow");
  expect(verdict("Write", "C:\\work\\shop\\lib\\a.ts")).toBe("ask");
  expect(verdict("Read", "C:\\work\\shop\\.env")).toBe("deny");
});

test("managed settings can shut out the rules of all other layers", () => {
  const managed = settings('{"allowManagedPermissionRulesOnly": true}', "/etc/managed-settings.json", "managed");
  expect(check([settings({ allow: ["Bash(make)"] }), managed], "Bash", { command: "make" }).verdict).toBe("ask");
});

test("unreadable settings give unknown with the cause, unless a rule elsewhere denies", () => {
  const files = [settings('{"permissions": '), settings({ deny: ["Bash(rm *)"] }, USER, "user")];
  expect(check(files, "Bash", { command: "make" })).toMatchObject({
    verdict: "unknown",
    note: ".claude/settings.json: It is not a valid JSON object.",
  });
  expect(check(files, "Bash", { command: "rm x" }).verdict).toBe("deny");
});

test("a rule that does not parse gives unknown for its own tool only", () => {
  const files = [settings({ deny: ["Bash(rm *"] })];
  expect(check(files, "Bash", { command: "ls" })).toMatchObject({
    verdict: "unknown",
    note: expect.stringContaining("line 4"),
  });
  expect(check(files, "Read", { file_path: "/work/shop/a" }).verdict).toBe("allow");
});

test("many wildcards and deep nesting still come to an answer", () => {
  expect(run({ allow: [`Bash(${"a*".repeat(200)}b)`] }, "a".repeat(9000)).verdict).toBe("ask");
  expect(run({}, `${"$(".repeat(3000)}make${")".repeat(3000)}`).verdict).toBe("ask");
});
