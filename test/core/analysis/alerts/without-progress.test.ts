// Loops whose calls or words differ each time, beside the honest work that looks most like them.

import { describe, expect, test } from "vitest";
import { logged, sessionOf } from "../../../support/evidence";
import { say, use } from "../../../support/model";
import { Transcript } from "../../../support/transcript";
import { FAILURE, repeat, SUCCESS, Work } from "../../../support/work";

describe("a prompt between the same calls", () => {
  const look = (work) => work.read("sync.go", "func retry() {}").answer("I need to see that part first.");
  const between = (prompts, step = look) => repeat(5, (work, n) => step(work).prompt(prompts[n % prompts.length]));

  test.each([
    [["continue"]],
    [["go on", "keep going", "ok", "please continue"]],
    [["继续", "请继续"]],
    [["続けて"]],
    [["weiter bitte", "mach weiter"]],
    [["Continue from where you left off."]],
  ])("does not hide the loop: %s", (prompts) => {
    expect(between(prompts).loops()).toMatchObject([
      { kind: "same-call", message: expect.stringContaining("5 times") },
    ]);
  });

  test("does not hide a failure or a cycle", () => {
    expect(between(["continue"], (work) => work.fail().answer("Hm.")).kinds()).toEqual(["same-call"]);
    expect(between(["continue"], (work) => look(work.run("ls", "a"))).kinds()).toEqual(["cycle"]);
  });

  test.each([
    [["read sync.go"]],
    [["and now?"]],
    [["once again"]],
    [[1, 2, 3, 4, 5].map((n) => `I changed line ${n}, have a look`)],
  ])("starts afresh where it asks for the call: %s", (prompts) => expect(between(prompts).kinds()).toEqual([]));

  test("spares work that gets on", () => {
    const step = (work, n) => work.edit("a", "b", `${n}.ts`).run("npm test", SUCCESS).answer("Done.").prompt("next");
    expect(repeat(8, step).kinds()).toEqual([]);
  });
});

describe("answers without a call", () => {
  /** Answers and prompts in turn. */
  const talk = (lines) => repeat(lines.length, (work, n) => (n % 2 ? work.prompt(lines[n]) : work.answer(lines[n])));

  test.each([
    "I have what I need and will write the migration now.|ok|Creating the migration file.|do it|Sorry, the migration comes next.|nothing is there|You are right. Writing it now.|well?|Let me write the migration file.",
    "Ich schreibe jetzt die Migration.|ok|Die Migration lege ich gleich an.|mach|Entschuldigung, ich erstelle die Datei sofort.|weiter|Jetzt schreibe ich die Datei.|los|Ich erstelle nun die Migration.",
    "我现在就写配置文件。|好|马上创建配置文件。|继续|抱歉，这就写入配置。|你还没写|现在开始生成文件。|快点|我马上写配置文件。",
    "Сейчас запишу отчёт в файл.|давай|Создаю файл с отчётом.|жду|Извините, записываю отчёт.|ну|Отчёт сейчас будет.",
    "これから設定ファイルを書きます。|はい|設定ファイルを作成します。|続けて|すみません、今すぐファイルを作成します。|どうぞ|では設定を書き込みます。",
    "I'll update config2.yaml now.|go|Let me make that edit.|please update it|Updating config2.yaml right away.|you did not|Apologies, making the edit now.|go|I'll apply the update.",
    "Voy a corregir el test ahora.|vale|Ahora mismo corrijo el test.|sigue|Procedo a corregir el archivo del test.|hazlo|Perdón, corrijo el test enseguida.",
  ])("are a loop where they keep announcing one step: %s", (lines) => {
    expect(talk(lines.split("|")).kinds()).toEqual(["no-action"]);
  });

  test.each([
    "The capital of France is Paris.|Spain?|The capital of Spain is Madrid.|Italy|The capital of Italy is Rome.|Norway|The capital of Norway is Oslo.|Chile|The capital of Chile is Santiago.",
    "The retry helper repeats failed requests.|how often?|The retry helper tries 3 times.|is there a pause?|Retry waits with exponential backoff.|who calls it?|Only the sync worker calls retry.|thanks|You are welcome.",
    "Noted, I will use tabs.|single quotes|Noted, I will use single quotes.|no semicolons|Noted, no semicolons.|short names|Noted, I will use short names.",
    "Which database should the service use?|a|Should the service cache results?|yes|Should the service log requests?|no|Should the service have metrics?",
    "Step 1 is to install the tool.|next|Step 2 is to configure the tool.|next|Step 3 is to start the tool.|next|Step 4 is to stop the tool.",
    "`Fix the retry logic in sync`|shorter|`Fix retry logic`|formal|`Correct the retry logic`|hm|`Repair retry logic`",
    "I will write the file now.|ok|Writing the file.|go|The file comes next.",
    "Fresh bread, baked every morning.|another|Morning bread, always fresh.|punchier|Fresh bread. Every morning.|one more|Wake up to fresh bread.|try again|Bread as fresh as the morning.",
    "我们周五无法发货。|客气点|很抱歉，我们周五无法发货。|短点|周五无法发货。|正式点|本公司周五暂停发货。|再来|周五暂不发货，敬请谅解。",
    "A mutex lets one thread hold a lock at a time.|simpler|A mutex is a lock: one thread at a time.|eli5|A mutex is like one key that threads share.|hm|Only the thread with the mutex key may enter.",
  ])("are a conversation: %s", (lines) => {
    expect(talk(lines.split("|")).kinds()).toEqual([]);
  });

  test("are no promises where the person's own plan is reworded", () => {
    const work = new Work().run("ls", "a").prompt("Reword this: I will send the invoice on Friday");
    for (const verb of ["send", "mail", "forward", "post", "issue"])
      work.answer(`I'll ${verb} the invoice on Friday.`).prompt("another");
    expect(work.kinds()).toEqual([]);
  });
});

describe("commands that do nothing", () => {
  test.each([
    (n) => `echo probe${n}`,
    (n) => `printf 'tick %s\\n' ${n}`,
    (n) => `cd app && echo "检查 ${n}" 2>&1`,
    (n) => `true # ${n}`,
    (n) => `: ${n}`,
    (n) => `python3 -c "print('ping ${n}')"`,
    (n) => `node -e 'console.log(${n})'`,
    (n) => `Write-Output "flush ${n}"`,
  ])("are a loop: %s", (command) => {
    expect(repeat(9, (work, n) => work.run(command(n), `out ${n}`)).loops()).toMatchObject([
      { kind: "idle-calls", round: "req_8" },
    ]);
  });

  test("are a loop when made together", () => {
    const calls = Array.from({ length: 12 }, (_, n) => ["Bash", { command: `echo p${n}` }, `p${n}`]);
    expect(new Work().together(calls).kinds()).toEqual(["idle-calls"]);
  });

  test.each([
    (n) => `echo line${n} >> list.txt`,
    (n) => `echo $VAR${n}`,
    (n) => `echo ${n} | ./square`,
    (n) => `touch f${n} && echo f${n}`,
    (n) => `sleep 30; echo waited ${n}`,
    (n) => `python3 -c "print(${n} ** 9)"`,
  ])("are not: %s", (command) => {
    expect(repeat(12, (work, n) => work.run(command(n), `out ${n}`)).kinds()).toEqual([]);
  });

  test("are spared between steps of real work", () => {
    expect(repeat(12, (work, n) => work.run(`echo step ${n}`, `step ${n}`).run(`mkdir d${n}`)).kinds()).toEqual([]);
  });
});

describe("a Stop hook in new words each time", () => {
  const REASONS = [
    "No sign-off.",
    "Not approved.",
    "Noch keine Freigabe.",
    "尚未批准。",
    "Unmet.",
    "Ask the reviewer.",
  ];
  const sentBack = (between) =>
    repeat(6, (work, n) =>
      between(work, n)
        .answer(`Waiting, ${REASONS[n]}`)
        .block("Stop", REASONS[n])
        .prompt(`Stop hook feedback:\n${REASONS[n]}`),
    );

  test("is a loop where the agent does nothing new", () => {
    expect(sentBack((work) => work).loops()).toMatchObject([
      {
        kind: "hook-ping-pong",
        message: "The hook “check.sh” sent the agent back to work 6 times, and it did nothing new in between.",
      },
    ]);
    expect(sentBack((work) => work.run("npm test", SUCCESS)).kinds()).toEqual(["hook-ping-pong"]);
  });

  test("is none where it does what is asked, or waits", () => {
    expect(sentBack((work, n) => work.edit(`v${n}`, `v${n + 1}`)).kinds()).toEqual([]);
    expect(sentBack((work) => work.run("sleep 60; gh pr checks", "pending")).kinds()).toEqual([]);
    expect(sentBack((work, n) => work.run(`git tag v${n}`)).kinds()).toEqual([]);
  });
});

describe("one output that repeats itself", () => {
  const output = (block, stop_reason = "max_tokens") => {
    const work = new Work().response(1, [block]);
    work.rows.at(-1).message.stop_reason = stop_reason;
    return work;
  };
  const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
  const DOUBTS = ["Wait, no.", "Let me reconsider the plan.", "Actually, that is right.", "Hmm, one more look."];

  test.each(
    Object.entries({
      word: `Now the button. ${"pear ".repeat(900)}`,
      "sentence without spaces": "我需要再检查一下这个文件。".repeat(300),
      paragraph: `${lines(12, (n) => `Reason ${n * 7919} may explain it.`)}\n\n`.repeat(20),
      "few sentences in any order": lines(500, (n) => DOUBTS[Math.floor(Math.abs(Math.sin(n) * 1e4)) % 4]),
    }),
  )("is a loop: a %s", (_, text) => {
    expect(output(say(text)).loops()).toMatchObject([
      { kind: "chant", message: expect.stringMatching(/answer.*limit/) },
    ]);
  });

  test("is a loop in a thought, and where it is very long without reaching the limit", () => {
    const [alert] = output({ type: "thinking", thinking: "Let me check. ".repeat(900) }, "end_turn").loops();
    expect(alert.message).toMatch(/^One thought repeated itself for 12,\d+ characters: .*Let me check/);
    expect(output(say("hello\n".repeat(500)), "end_turn").kinds()).toEqual([]);
  });

  test.each([
    (n) => `| ${n} | module-${n} | passed | no changes needed |`,
    (n) => `${n}. The service answered with a healthy status, and so it needs no further attention from anyone.`,
    (n) => `test("case ${n}", () => {\n  const result = parse(input, options);\n  expect(result).toBe(${n});\n});`,
  ])("is none in a long list that is cut off: %s", (line) => {
    expect(output(say(lines(600, line))).kinds()).toEqual([]);
  });
});

describe("subagents that start subagents", () => {
  function chain(tasks, step) {
    const logs = [undefined, ...tasks].map((task, n) => {
      const log = n === 0 ? new Transcript() : new Transcript("session-a", { isSidechain: true, agentId: `a${n}` });
      log.clock += n * 10_000;
      log.prompt(task ?? "Get it done");
      const [command, result, isError] = step(n);
      if (n > 0) log.response(2 * n, [use("Bash", { command })]).result(`toolu_${2 * n}_0`, result, { isError });
      if (tasks[n]) log.response(2 * n + 1, [use("Agent", { description: "Work", prompt: tasks[n] })]);
      return logged(log, n === 0 ? undefined : `/logs/session-a/subagents/agent-a${n}.jsonl`);
    });
    return sessionOf(...logs).alerts.filter(({ family }) => family === "loop");
  }
  const denied = () => [
    "git clone seeds",
    "Permission to use Bash with command git clone seeds has been denied.",
    true,
  ];
  const finds = (n) => [`ls part${n}`, `file${n}`, false];
  const REWORDED = [
    "Clone the seeds repository and list its CSV files.",
    "I was denied. Please clone the seeds repository, then report the CSV files.",
    "Fetch the seeds repository and tell me which CSV files it has.",
    "Get a copy of the seeds repository; list the CSV files.",
  ];

  test("are one loop where the task stays the same, in any words", () => {
    expect(chain(REWORDED, denied)).toMatchObject([
      {
        kind: "handed-down",
        message: expect.stringContaining("4 subagents deep. A call was denied in 4 of them."),
        ended: false,
      },
    ]);
    expect(
      chain(["请克隆种子仓库并列出文件", "克隆种子仓库，然后列出文件", "列出种子仓库里的文件"], () => finds(1)),
    ).toHaveLength(1);
  });

  test("are none where each gets further, has a task of its own, or only one passes it on", () => {
    expect(chain(REWORDED, finds)).toEqual([]);
    expect(
      chain(["Plan the release", "Audit the dependencies", "Look up one licence", "Fetch a page"], denied),
    ).toEqual([]);
    expect(chain(REWORDED.slice(0, 2), denied)).toEqual([]);
  });
});

describe("a hook that blocks calls", () => {
  const CALLS = [
    ["Bash", { command: "pwd" }],
    ["Read", { file_path: "/work/shop/a.ts" }],
    ["Glob", { pattern: "*.md" }],
    ["Bash", { command: "npm ci" }],
    ["Grep", { pattern: "token" }],
  ];
  const block = (work, n, command, said) =>
    work.call(...CALLS[n], `PreToolUse:${CALLS[n][0]} hook error: [${command}]: ${said}\n`, true);
  const alerts = (count, command, said) =>
    repeat(count, (work, n) => block(work, n, command, said)).alerts("hook-blocks-all");

  test.each([
    [
      "python3 hooks/a.py",
      "python3: can't open file '/work/web/hooks/a.py': [Errno 2] No such file or directory",
      "a.py could not find its script",
    ],
    ["sh hooks/a.sh", "sh: 0: cannot open hooks/a.sh: No such file", "a.sh could not find its script"],
    ["bash hooks/a.sh", "hooks/a.sh: line 9: syntax error: unexpected end of file", "a.sh crashed"],
  ])("is an alert where it is broken: %s", (command, said, fault) => {
    expect(alerts(2, command, said)).toMatchObject([
      {
        level: "alert",
        message: expect.stringContaining(`${fault}, and so blocked 2 calls.`),
        calls: ["toolu_1_0", "toolu_2_0"],
      },
    ]);
  });

  test("is an alert where nothing gets through, whatever it says", () => {
    expect(alerts(5, "gate", "配置无法读取")).toMatchObject([{ message: expect.stringContaining("5 calls in a row") }]);
  });

  test("is none where it refuses some calls on purpose", () => {
    expect(alerts(3, "guard.sh", "guard.sh: not allowed here")).toEqual([]);
    const some = repeat(5, (work, n) => block(work, n, "guard.sh", "Not allowed").read(`${n}.ts`, `text ${n}`));
    expect(some.alerts("hook-blocks-all")).toEqual([]);
  });
});

describe("work that gets nowhere between other steps", () => {
  test("one test that fails alike behind a pipe", () => {
    const step = (work, n) =>
      work.read(`${n}.ts`, `text ${n}`).run("npm test 2>&1 | tail -5", FAILURE.replace(/.*\n/, ""));
    expect(repeat(10, step).kinds()).toEqual(["same-failure"]);
  });

  test("one file refused for one reason, though the agent gets round it each time", () => {
    const step = (name) => (work, n) =>
      work
        .call("editor", { path: name(n), file_text: `v${n}` }, `Error: ${name(n)} already exists`)
        .run(`./try ${n}`, `result ${n}`);
    expect(
      repeat(
        5,
        step(() => "a.py"),
      ).kinds(),
    ).toEqual(["same-error"]);
    expect(
      repeat(
        6,
        step((n) => `a${n}.py`),
      ).kinds(),
    ).toEqual([]);
  });

  test("calls that are each made twice", () => {
    const twice = (work, n) => work.times(2, () => work.read(`${n}.ts`, `text ${n}`));
    expect(repeat(3, twice).kinds()).toEqual(["stutter"]);
    expect(repeat(2, twice).kinds()).toEqual([]);
    expect(
      repeat(4, (work, n) => twice(work, n).times(4, (_, k) => work.read(`${n}-${k}.ts`, `${n} ${k}`))).kinds(),
    ).toEqual([]);
  });

  test("one call made twice amid others that only fail as before", () => {
    const miss = (work, n) => work.call(`tool${n % 4}`, { query: `q${n}` }, `Error: service ${n % 4} is down`);
    expect(repeat(12, miss).kinds()).toEqual([]);
    expect(miss(repeat(12, miss), 11).kinds()).toEqual(["stutter"]);
  });

  test("edits that never change what a script prints", () => {
    const step =
      (output, name = (_) => "a.py") =>
      (work, n) =>
        work.edit(`v${n}`, `v${n + 1}`, name(n)).run("python show.py", output);
    const table = "title\n-----\nwrong\nrows";
    expect(repeat(8, step(table)).kinds()).toEqual(["no-effect"]);
    expect(repeat(12, step("Wrote out.html")).kinds()).toEqual([]);
    expect(
      repeat(
        12,
        step(table, (n) => `${n}.py`),
      ).kinds(),
    ).toEqual([]);
  });
});

test.for([
  ["0 fail\n 2 errors", "Checking.", 'All 62 tests pass. The 2 "errors" are live tests that need a server.', 0],
  ["0 fail\n 2 errors", "The 2 errors are live tests that need a server.", "All 62 tests pass.", 0],
  ["0 fail\n 2 errors", "Checking.", "All 62 tests pass.", 1],
  ["0 fail\n 2 errors", "Checking.", "I fixed the 2 errors. All tests pass.", 1],
  ["2 fail", "2 fail, let me see.", "All 62 tests pass.", 1],
])("a claim after “%s” and “%s”: %s", ([counts, said, answer, count]) => {
  const work = new Work().run("bun test 2>&1 | tail -5", ` 62 pass\n ${counts}\nRan 64 tests across 13 files. [5.85s]`);
  work.response(++work.round, [say(said), use("Bash", { command: "git status" })]).result("toolu_2_0", "clean");
  expect(work.answer(answer).alerts("unproven-success")).toHaveLength(count);
});
