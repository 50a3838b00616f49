// A scan of 1,000 sessions as a ratio to one of 100, each with failures, corrections and a harness in git.

import { join } from "node:path";
import { repositoryIn } from "../support/git";
import { say, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";
import { judge, medians, prose } from "./measure";

const [CALLS, SPAN_MS] = [30, 25 * 86_400_000];
const FIRST = Date.now() - SPAN_MS - 86_400_000;
const FAILED = { isError: true };

function transcriptOf(cwd, index, at) {
  const log = new Transcript(`session-${index}`, { cwd, gitBranch: "main" }, at).prompt(prose(`task ${index}`, 300));
  let round = index * 1000;
  const call = (tool, input, result, fields?) => {
    const id = `call-${++round}`;
    log.response(round, [{ ...use(tool, input), id }]).result(id, result, fields);
  };
  for (let step = 0; step < CALLS; step++) {
    const file_path = join(cwd, "src", `part${(index * 7 + step) % 400}.ts`);
    if (step % 3 === 0) call("Read", { file_path }, prose(`${index} ${step}`, 2000));
    else if (step % 3 === 1)
      call("Edit", { file_path, old_string: "a", new_string: prose(`${step} ${index}`, 80) }, "ok");
    else
      call(
        "Bash",
        { command: `npm test -- part${step}` },
        step % 2 ? "3 passed" : "Exit code 1\n1 failed",
        step % 2 ? {} : FAILED,
      );
  }
  if (index % 2 === 0) {
    call("Bash", { command: "yarn lint" }, "Exit code 127\nbash: yarn: command not found", FAILED);
    call("Bash", { command: "npm run lint" }, "No problems.");
  }
  log.response(++round, [say("Done.")]).prompt(index % 5 ? prose(`more ${index}`, 120) : "Add a changelog entry");
  call(
    "Edit",
    { file_path: join(cwd, index % 5 ? "README.md" : "CHANGELOG.md"), old_string: "a", new_string: "b" },
    "ok",
  );
  return log.response(++round, [say("Done.")]);
}

async function projectWith(sandbox, count) {
  const { commit } = repositoryIn(sandbox);
  for (let edit = 0; edit < 5; edit++)
    commit(FIRST + (edit * SPAN_MS) / 5 - 1000, {
      "CLAUDE.md": `# Shop\n\nLint with \`yarn lint\`.\n\n${prose(edit, 400)}\n`,
    });
  for (let index = 0; index < count; index++)
    sandbox.write(
      `logs/${index}.jsonl`,
      String(transcriptOf(sandbox.project, index, FIRST + (index * SPAN_MS) / count)),
    );
  await sandbox.json("import", join(sandbox.root, "logs"));
  return async () => {
    const { window, findings } = await sandbox.json("gc", "--fail-on", "never");
    if (window.sessions !== count || findings[0].sessions !== count / 2)
      throw new Error("The scan missed some sessions.");
  };
}

const [small, large] = [new Sandbox(), new Sandbox()];
try {
  const scans = { few: await projectWith(small, 100), many: await projectWith(large, 1000) };
  const [first, later] = [await medians(scans, 1), await medians(scans, 7)];
  console.log(`100 sessions: ${Math.round(later.few)} ms. 1,000 sessions: ${Math.round(later.many)} ms.`);
  judge("The first scan of 1,000 sessions over that of 100", first.many / first.few, 2);
  judge("A later scan of 1,000 sessions over that of 100", later.many / later.few, 2);
} finally {
  await Promise.all([small.dispose(), large.dispose()]);
}
