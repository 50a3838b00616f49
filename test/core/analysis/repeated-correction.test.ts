import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../../support/fixtures";
import { Recording } from "../../support/recorded";

const CHECK = "repeated-correction";
const NO = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

function refuse(sitting, tool, input, said?) {
  const text = said ? `${NO} To tell you how to proceed, the user said:\n${said}` : NO;
  sitting.call(tool, input, { isError: true }, text);
  return said ? sitting : sitting.prompt("[Request interrupted by user for tool use]");
}
const refuseToRun = (sitting, command, said?) => refuse(sitting, "Bash", { command }, said);
const work = (sitting, index, closing?) => sitting.edit(`src/part${index}.ts`).answer(closing);

/** A session for each item. */
const each = (sandbox, items, play, files?) =>
  new Recording(sandbox, files).sessions(items.length, (sitting, index) => play(sitting, items[index], index));
const askFor = (sitting, prompt, index) => work(sitting, index).prompt(prompt).edit("CHANGELOG.md").answer();
const REQUESTS = ["update the changelog", "Add this to CHANGELOG.md too", "you forgot the changelog"];
const PUSHES = ["git push origin fix", "git push", "git add . && git push -u origin cart"];

describe("what people ask for by hand", () => {
  test("is found by the file that it names, with their words, and a fork adds nothing", ({ sandbox }) => {
    expect(each(sandbox, REQUESTS, askFor).fork().findings(CHECK)).toMatchObject([
      {
        severity: "warning",
        path: ".",
        message: "You asked the agent by hand to update `CHANGELOG.md` in 3 sessions.",
        evidence: expect.stringContaining("No instruction speaks of it."),
        sessions: 3,
        times: 3,
        examples: REQUESTS.toReversed().map((text) => ({ text })),
        habit: { kind: "omission", did: "update `CHANGELOG.md`" },
        progress: { state: "open" },
      },
    ]);
  });

  test.for([
    ["请更新一下变更日志", "别忘了写变更日志", "变更日志也要更新"],
    ["変更履歴も更新してください", "変更履歴に追記して", "変更履歴を忘れないで"],
    ["อัปเดตบันทึกการเปลี่ยนแปลงด้วย", "อย่าลืมบันทึกการเปลี่ยนแปลง", "เพิ่มลงในบันทึกการเปลี่ยนแปลง"],
    ["Bitte ins Änderungsprotokoll eintragen", "Обнови список изменений", "변경 내역도 업데이트해 주세요"],
  ])("is found by what the agent then does: %s", (prompts, { sandbox }) => {
    expect(each(sandbox, prompts, askFor).findings(CHECK)).toMatchObject([{ about: "CHANGELOG.md", sessions: 3 }]);
  });

  test("may be a command, or a kind of file", ({ sandbox }) => {
    const recording = each(
      sandbox,
      ["run the tests", "did the tests pass?", "tests please"],
      (sitting, prompt, index) => {
        work(sitting, index).prompt(prompt).run(`pytest -q -k part${index}`).answer();
        sitting.prompt("add a story for it").edit(`src/part${index}.stories.tsx`).answer();
      },
    );
    expect(
      recording
        .findings(CHECK)
        .map(({ habit }) => habit.did)
        .sort(),
    ).toEqual(["run `pytest`", "update a `*.stories.tsx` file"]);
  });

  test("may follow a refusal, and is not cut after a flag", ({ sandbox }) => {
    const recording = each(sandbox, ["跑一下 clippy", "你又忘了 clippy", "记得跑 clippy"], (sitting, prompt, index) => {
      refuseToRun(sitting.edit("a.rs"), `tool${index}`, "不").answer();
      sitting.prompt(prompt).run("cargo clippy -- -D warnings").answer();
    });
    expect(recording.findings(CHECK)).toMatchObject([{ habit: { did: "run `cargo clippy`" } }]);
  });

  test.for([
    ["version", ["update `version` in `package.json`"]],
    ["private", []],
  ])("may be a setting that the words name: %s", ([key, asked], { sandbox }) => {
    const prompts = ["bump the version and push", "merge main, new version", "fix the docs, raise the version"];
    const recording = each(sandbox, prompts, (sitting, prompt, index) => {
      const [old_string, new_string] = [1, 2].map((value) => `  "${key}": "${value}",`);
      work(sitting, index).prompt(prompt).edit(`docs/part${index}.md`);
      sitting.call("Edit", { file_path: join(sandbox.project, "package.json"), old_string, new_string }).answer();
    });
    expect(recording.findings(CHECK).map(({ habit }) => habit.did)).toEqual(asked);
  });

  test("is placed at the instruction that did not help, and not at a list of files", ({ sandbox }) => {
    const text = "\ufeff# Shop\r\n- `CHANGELOG.md` - releases\r\n\r\nAdd a changelog entry with each change.\r\n";
    expect(each(sandbox, REQUESTS, askFor, { "CLAUDE.md": text }).findings(CHECK)).toMatchObject([
      { path: "CLAUDE.md", line: 4, evidence: expect.stringContaining("was there in 3 of them"), severity: "warning" },
    ]);
  });
});

describe("what people stop", () => {
  test("is grouped by the command, whatever they say", ({ sandbox }) => {
    const said = ["I push myself", undefined, "不要推送"];
    const recording = each(sandbox, PUSHES, (sitting, command, index) => refuseToRun(sitting, command, said[index]));
    expect(recording.findings(CHECK)).toMatchObject([
      {
        message: "You refused `git push` in 3 sessions.",
        habit: { kind: "command", did: "git push", tool: "Bash", isRefused: true },
        examples: [{ text: "不要推送" }, { text: "You refused git push" }, { text: "I push myself" }],
        rounds: 3,
      },
    ]);
  });

  test("has what the agent did in its place, also where the call had run", ({ sandbox }) => {
    const recording = each(sandbox, ["zod", "vite", "ky"], (sitting, name, index) => {
      if (index === 0) sitting.run(`npm install ${name}`).answer().prompt("we use pnpm here");
      else refuseToRun(sitting, `npm install ${name}`, "No, pnpm");
      sitting.run(`pnpm install ${name}`).answer();
    });
    expect(recording.findings(CHECK)).toMatchObject([
      { habit: { did: "npm install", instead: "pnpm install" }, sessions: 3 },
    ]);
  });

  test("is grouped by its wording where the calls differ", ({ sandbox }) => {
    const said = [
      "Don't add comments to the code",
      "no comments in the code please",
      "stop adding obvious code comments",
    ];
    const recording = each(sandbox, said, (sitting, words, index) => {
      const name = `src/part${index}.ts`;
      if (index === 0) sitting.edit(name).answer().prompt(words);
      else
        refuse(sitting, "Edit", { file_path: join(sandbox.project, name), old_string: "a", new_string: "//" }, words);
      sitting.edit(name).answer();
    });
    expect(recording.findings(CHECK)).toMatchObject([
      { message: expect.stringContaining("comments"), sessions: 3, habit: { kind: "omission" } },
    ]);
  });

  test("may be undone by the agent, by the person's own command, or by a rewind", ({ sandbox }) => {
    const undoings = [
      (sitting) => sitting.prompt("put that back").run("git checkout -- db/schema.sql").answer(),
      (sitting) => sitting.prompt("<bash-input>git restore db/schema.sql</bash-input>"),
      (sitting, parentUuid) => sitting.prompt("Try another way", { parentUuid }).answer(),
    ];
    const recording = each(sandbox, undoings, (sitting, undo, index) => {
      const { last } = work(sitting, index);
      undo(sitting.prompt(`Task ${index}`).edit("db/schema.sql").answer(), last);
    });
    expect(recording.findings(CHECK)).toMatchObject([
      { message: "You undid changes to `db/schema.sql` in 3 sessions." },
    ]);
  });

  test("has a cause where an instruction asks for it, and has changed once that line is gone", ({ sandbox }) => {
    const play = (sitting, command) => refuseToRun(sitting, command);
    const recording = each(sandbox, PUSHES, play, { "CLAUDE.md": "# Shop\nWhen you are done, run `git push`.\n" });
    expect(recording.findings(CHECK)).toMatchObject([
      { line: 2, cause: { text: "When you are done, run `git push`." } },
    ]);
    recording.write({ "CLAUDE.md": "# Shop\n" });
    expect(recording.findings(CHECK)).toMatchObject([{ path: ".", progress: { state: "changed" } }]);
  });

  test("has no cause in an instruction that forbids it", ({ sandbox }) => {
    const play = (sitting, command) => refuseToRun(sitting, command);
    const [finding] = each(sandbox, PUSHES, play, { "CLAUDE.md": "Never run `git push`.\n" }).findings(CHECK);
    expect([finding.line, finding.cause, finding.fix]).toEqual([
      1,
      undefined,
      expect.stringContaining("is not enough"),
    ]);
  });

  test("may be an answer in the wrong language", ({ sandbox }) => {
    const recording = each(sandbox, ["请用中文回答", "用中文回答我", "以后都用中文回答"], (sitting, words) =>
      sitting.answer("The cart is fine.").prompt(words).answer("购物车没有问题。"),
    );
    expect(recording.findings(CHECK)).toMatchObject([{ message: expect.stringContaining("中文回答"), sessions: 3 }]);
  });

  test("may be interrupted", ({ sandbox }) => {
    const recording = each(sandbox, ["too slow", "nicht alles bauen", "just this one"], (sitting, words) =>
      sitting.run("make world").prompt("[Request interrupted by user]").prompt(words).answer(),
    );
    expect(recording.findings(CHECK)).toMatchObject([{ message: "You interrupted `make world` in 3 sessions." }]);
  });
});

const LONG =
  "Review all of the work on this branch, then write an entry for it in the changelog, and keep each line short.";
const ORDINARY = {
  "a request to commit": (sitting, index) =>
    work(sitting, index).prompt("please commit all of this").run("npm run lint").run("git commit -m x").answer(),
  "going on": (sitting, index) =>
    work(sitting, index)
      .prompt(["continue", "继续", "sigue"][index % 3])
      .run("make")
      .answer(),
  "going on after an interruption": (sitting) =>
    sitting.run("make").prompt("[Request interrupted by user]").prompt("sorry, please carry on").run("make").answer(),
  "an answer": (sitting, index) =>
    work(sitting, index, "Shall I update the changelog?")
      .prompt("yes, update the changelog")
      .edit("CHANGELOG.md")
      .answer(),
  "a plan that is sent back": (sitting) =>
    refuse(sitting, "ExitPlanMode", { plan: "Do it" }, "add more detail to the plan").answer(),
  "going on with the same file": (sitting, index) => work(work(sitting, index).prompt("okay, please continue"), index),
  "a go-ahead for a plan": (sitting) =>
    sitting.answer("That is my plan.").prompt("fine, go ahead with it").run("make").answer(),
  thanks: (sitting, index) => work(sitting, index).prompt("thanks, that looks good").answer("You are welcome."),
  "a fault that is reported": (sitting, index) =>
    work(sitting, index)
      .prompt("it still does not work")
      .run(`node try${index}.js`)
      .edit(`src/part${index}.ts`)
      .answer(),
  "a button's text": (sitting, index) => askFor(sitting, LONG, index),
  "a wrapper": (sitting, index) =>
    askFor(sitting, "<system_instruction>Update the changelog.</system_instruction>\n\nok", index),
  "a slash command": (sitting, index) => askFor(sitting, "<command-name>/changelog</command-name>", index),
  "a pasted log": (sitting, index) => askFor(sitting, `error ${index} in changelog\n`.repeat(8), index),
  "refusals that have nothing in common": (sitting, index) =>
    refuseToRun(
      sitting,
      ["git tag v1", "git stash", "git pull", "git gc"][index],
      ["later", "wrong one", "wait", "no"][index],
    ).answer(),
};

test.for(Object.keys(ORDINARY))("%s is no correction", (name, { sandbox }) => {
  const { findings, gaps } = new Recording(sandbox).sessions(4, ORDINARY[name]).scan();
  expect([findings.filter(({ check }) => check === CHECK), gaps]).toEqual([[], []]);
});

test("a session's first prompt is no correction", ({ sandbox }) => {
  const recording = new Recording(sandbox).sessions(3, (sitting) =>
    sitting.prompt(REQUESTS[0]).edit("CHANGELOG.md").answer(),
  );
  expect(recording.findings(CHECK)).toEqual([]);
});

describe("whether a change helped", () => {
  test("an instruction shows at once, is confirmed only by sessions that keep to it, and reopens", ({ sandbox }) => {
    const recording = each(sandbox, REQUESTS, askFor, { "CLAUDE.md": "# Shop\n" });
    const [{ id }] = recording.findings(CHECK);
    recording.write({ "CLAUDE.md": "# Shop\n\nPrices are in cents.\n" });
    expect(recording.findings(CHECK)).toMatchObject([{ progress: { state: "open" } }]);

    recording.write({ "CLAUDE.md": "# Shop\n\nKeep the changelog up to date.\n" });
    const changed = { id, severity: "info", line: 3, progress: { state: "changed", since: { of: 0 } } };
    expect(recording.findings(CHECK)).toMatchObject([changed]);
    expect(recording.sessions(3, (sitting) => sitting.run("ls").answer()).findings(CHECK)).toMatchObject([changed]);

    recording.sessions(2, (sitting, index) => work(sitting.edit("CHANGELOG.md"), index));
    expect(recording.scan().fixed).toMatchObject([
      { id, progress: { before: { failed: 3, of: 3 }, since: { failed: 0, of: 2 } } },
    ]);

    recording.sessions(1, (sitting) => askFor(sitting, "the changelog again", 9));
    expect(recording.findings(CHECK)).toMatchObject([
      { id, severity: "warning", line: 3, progress: { state: "reopened" } },
    ]);
  });

  test("a deny rule is confirmed by the calls that it stops", ({ sandbox }) => {
    const recording = each(sandbox, PUSHES, (sitting, command) => refuseToRun(sitting, command));
    recording.write({ ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(git push:*)"] } }) });
    expect(recording.findings(CHECK)).toMatchObject([
      { path: ".claude/settings.json", progress: { state: "changed" } },
    ]);
    const denied = "Permission to use Bash with command git push has been denied.";
    recording.sessions(2, (sitting) => sitting.run("git push", { isError: true }, denied).answer());
    expect(recording.scan().fixed.filter(({ check }) => check === CHECK)).toMatchObject([
      { progress: { since: { failed: 0, of: 2 } } },
    ]);
  });

  test("an instruction in the person's own language counts", ({ sandbox }) => {
    const recording = each(sandbox, ["请更新一下变更日志", "别忘了写变更日志", "变更日志也要更新"], askFor);
    recording.write({ "CLAUDE.md": "每次修改后都要更新变更日志。\n" });
    expect(recording.findings(CHECK)).toMatchObject([{ line: 1, progress: { state: "changed" } }]);
  });

  test("one that belonged to a passing piece of work is only a suggestion, and is not called fixed", ({ sandbox }) => {
    const recording = each(sandbox, REQUESTS, askFor);
    recording.clock += 3 * 86_400_000;
    expect(recording.sessions(10, work).findings(CHECK)).toMatchObject([
      { severity: "info", progress: { state: "open" } },
    ]);
  });
});

test("a secret in a person's words is masked", ({ sandbox }) => {
  const secret = `ghp_${"aB3dE6gH9j".repeat(4).slice(0, 36)}`;
  const findings = each(sandbox, PUSHES, (sitting, command) =>
    refuseToRun(sitting, command, `not with ${secret}`),
  ).findings(CHECK);
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings).toLowerCase()).not.toContain(secret.slice(4, 11).toLowerCase());
});
