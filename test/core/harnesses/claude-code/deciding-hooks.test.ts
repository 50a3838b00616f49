import { expect, test } from "vitest";
import { catchUp } from "../../../../db/derive";
import { storeEvidence } from "../../../../db/evidence";
import { decidedBy } from "../../../../db/queries/decided";
import { logged, sessionOf, storeOf } from "../../../support/evidence";
import { use } from "../../../support/model";
import { START, Transcript } from "../../../support/transcript";

const GUARD = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh';
const [SHOP, BLOG, HOME] = ["/work/shop", "/work/blog", "/home/ann"];
const rejected = (source, reasonCode, reasonType?) => ({
  isError: true,
  toolDenialKind: reasonType ? "permission-rule" : "user-rejected",
  permissionDecision: { decision: "reject", source, reasonCode, reasonType },
});
const BY_HOOK = rejected("hook", "hook:PreToolUse", "hook");

const file = (folder, name, role, text) => ({
  path: `${folder}/.claude/${name}`,
  scope: folder === HOME ? "user" : "project",
  role,
  text,
});
const script = (folder, name, text) => file(folder, `hooks/${name}`, "hook_script", text);
const settings = (folder, values, name = "settings.json") =>
  file(folder, name, "settings", JSON.stringify(values, null, 2));
const hooks = (...commands) => ({ hooks: { PreToolUse: [{ hooks: commands.map((command) => ({ command })) }] } });

const snapshot = (files, session = "session-a", at = START) => ({
  meta: { kind: "snapshot", harness: "claude-code", session, at, home: HOME },
  body: Buffer.from(JSON.stringify(files)),
});

function called(command, result, fields, id = "session-a", cwd = SHOP) {
  return new Transcript(id, { cwd, entrypoint: "sdk-cli" })
    .prompt("Go")
    .response(id.charCodeAt(id.length - 1), [use("Bash", { command }, `call-${id}`)])
    .result(`call-${id}`, result, fields);
}

const decisionOf = (transcript, ...snapshots) =>
  sessionOf(logged(transcript), ...snapshots).rounds[0].toolCalls[0].decision;
const refused = (reason, ...session) =>
  called("git push -f", `PreToolUse:Bash hook error: ${reason}`, BY_HOOK, ...session);

const OTHER = `# Says 禁止删除 like the other one
case "$command" in *"git push -f"*) deny "Blocked: use the script" "not allowed";; esac`;

test.for([
  ["a short Chinese reason", "  *push*) deny '禁止删除';;", "禁止删除"],
  ["a word", 'deny("No")', "No"],
  ["printf", `printf '{"reason":"%s is not allowed on %-8s"}' "$a" "$b"`, "push is not allowed on main"],
  [
    "an f-string",
    'deny(f"{command!r} 不允许：请先运行 {len(tests)} 个测试")',
    "'git push -f' 不允许：请先运行 7 个测试",
  ],
  ["a short template", `deny(\`拒绝：\${input.command}\`)`, "拒绝：git push -f"],
  ["a concatenation", 'deny("Refused: " + command)', "Refused: git push -f"],
  ["jq", `jq -n '{reason: "\\(.tool_name) may not run on a Friday"}'`, "Bash may not run on a Friday"],
  ["JSON escapes", String.raw`echo '{"reason":"\u7981\u6b62 \"push\"\nAsk Ann\/Bo"}'`, '禁止 "push"\nAsk Ann/Bo'],
  ["a tag", `echo '{"reason":"[ci/policy]: Ask first"}'`, "[ci/policy]: Ask first"],
  ["a script with CRLF", "cat <<END\r\n$name 已被冻结\r\nEND\r\n", "main 已被冻结"],
  ["a sourced file", '. "$(dirname "$0")/lib.sh"', "The branch is frozen"],
])("%s names its hook", ([_name, text, reason]) => {
  // The user's script has the same name, and must not be taken for the project's.
  const files = [
    settings(HOME, hooks("~/.claude/hooks/guard.sh")),
    script(HOME, "guard.sh", OTHER),
    settings(SHOP, hooks(GUARD)),
    script(SHOP, "guard.sh", text),
    script(SHOP, "lib.sh", 'deny "The branch is frozen"'),
  ];
  expect(decisionOf(refused(reason), snapshot(files))).toMatchObject({
    certainty: "inferred",
    source: { hook: GUARD, path: `${SHOP}/.claude/settings.json`, line: 7 },
  });
});

test.for(["Blocked by hook", "禁止删除", "git push -f is not allowed here", "git push -f", "[policy]: No"])(
  "the only known hook is not named for %s",
  (reason) => {
    const files = [settings(SHOP, hooks(GUARD)), script(SHOP, "guard.sh", OTHER)];
    const { mechanism, source, candidates } = decisionOf(refused(reason), snapshot(files));
    expect([mechanism, source, candidates]).toEqual(["hook", undefined, undefined]);
  },
);

test("a refusal with no reason may be that of a hook that can refuse, and its page says perhaps", () => {
  const evidence = [
    logged(refused("Blocked by hook")),
    snapshot([
      settings(SHOP, hooks("cat >> audit.log", GUARD)),
      script(SHOP, "guard.sh", `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`),
    ]),
  ];
  const { source, candidates } = sessionOf(...evidence).rounds[0].toolCalls[0].decision;
  expect([source, candidates]).toMatchObject([undefined, [{ hook: GUARD }]]);
  const { record } = decidedBy(storeOf(evidence), { name: GUARD, project: SHOP }, 10);
  expect(record.effects).toEqual([{ effect: "perhaps denied", times: 1 }]);
});

test("a hook that the client names is believed, though the settings have only another", () => {
  const { source } = decisionOf(refused("[$CLAUDE_PLUGIN_ROOT/x.sh]: No\n"), snapshot([settings(SHOP, hooks(GUARD))]));
  expect(source).toEqual({ kind: "hook", hook: "$CLAUDE_PLUGIN_ROOT/x.sh" });
});

test("each project's hook and rule has a record of its own, and the user's hook has one for all", () => {
  const ran = { type: "hook_success", hookName: "PreToolUse:Bash", command: "mine.sh", stdout: "ok", exitCode: 0 };
  const denial = ["rm x", "Permission to use Bash with command rm x has been denied."];
  const byRule = rejected("config", "rule:projectSettings", "rule");
  const permissions = { deny: ["Bash(rm *)"] };
  const own = { [SHOP]: { ...hooks(GUARD), permissions }, [BLOG]: { permissions, ...hooks(GUARD) } };
  const transcripts = [
    refused(`[${GUARD}]: No`, "a", SHOP).attach({ ...ran, toolUseID: "call-a" }),
    refused(`[${GUARD}]: No`, "b", BLOG).attach({ ...ran, toolUseID: "call-b" }),
    refused(`[${GUARD}]: No`, "c", `${BLOG}/.claude/worktrees/fix`),
    called(...denial, byRule, "d", SHOP),
    called(...denial, byRule, "e", BLOG),
  ];
  const store = storeOf(transcripts.map((transcript) => logged(transcript)));
  // As for a session that was not watched, the settings come on record after its rounds.
  for (const { id, common } of transcripts)
    storeEvidence(
      store,
      snapshot([settings(HOME, hooks("mine.sh")), settings(common.cwd, own[common.cwd] ?? own[BLOG])], id),
    );
  catchUp(store);
  const page = (query) => {
    const { record, namesakes } = decidedBy(store, query, 10);
    return [record?.definition.line, record?.latest.map(({ session }) => session).sort(), namesakes.length];
  };
  expect(page({ name: GUARD, project: SHOP })).toEqual([7, ["a"], 1]);
  expect(page({ name: GUARD, project: BLOG })).toEqual([12, ["b", "c"], 1]);
  expect(page({ name: GUARD })).toEqual([undefined, undefined, 2]);
  expect(page({ name: "Bash(rm *)", path: `${BLOG}/.claude/settings.json` })).toEqual([4, ["e"], 1]);
  expect(page({ name: "mine.sh", project: SHOP })).toEqual([7, ["a", "b"], 0]);
  expect(page({ name: "mine.sh" })).toEqual([7, ["a", "b"], 0]);
});

const allowing = (isTrusted, name?) => ({
  ...settings(SHOP, { permissions: { allow: ["Bash(make *)", "Bash(ls *)"] } }, name),
  isTrusted,
});
const asked = (code = "bashMiss:no-rule-match") =>
  called("make a", "This command requires approval", rejected("config", code));

test.for(["settings.json", "settings.local.json"])("the allow rules of an untrusted %s were ignored", (name) => {
  // The user trusts it afterwards.
  const later = snapshot([allowing(true, name)], "session-a", START + 60_000);
  expect(decisionOf(asked(), snapshot([allowing(false, name)]), later)).toMatchObject({
    mechanism: "no_approver",
    overrode: [{ rule: "Bash(make *)", source: { line: 4 } }],
    doubt: expect.stringContaining(`was not trusted, so Claude Code ignored the allow rules in .claude/${name}.`),
  });
});

test("a lack of trust is blamed only where it is on record and made the difference", () => {
  expect(decisionOf(asked(), snapshot([allowing(true)])).doubt).toMatch(/^The recorded settings disagree/);
  expect(decisionOf(asked(), snapshot([allowing(true)], "session-a", START + 60_000)).doubt).toMatch(/not on record/);
  expect(decisionOf(asked("safetyCheck"), snapshot([allowing(false)])).doubt).toBeUndefined();
  const accepted = { permissionDecision: { decision: "accept", source: "config", reasonType: "subcommandResults" } };
  const mechanism = (command) => decisionOf(called(command, "", accepted), snapshot([allowing(false)])).mechanism;
  // A version that knows no trust runs `make` by the rule.
  expect(["ls lib", "make a"].map(mechanism)).toEqual(["builtin_default", "permission_rule"]);
});
