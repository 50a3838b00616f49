// The real Claude Code making 50 tool calls, under `reins run` and bare, with a model that answers in 200 ms.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { say, scriptedModel, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { CLAUDE, makeShop } from "../support/shop";
import { judge, medians } from "./measure";
import { realText } from "./requests";

const [CALLS, ANSWER_MS] = [50, 200];

const sandbox = new Sandbox();
try {
  makeShop(sandbox);
  const text = realText();
  const steps = Array.from({ length: CALLS }, (_, call) => {
    const name = `file${call}.txt`;
    sandbox.write(`shop/${name}`, text(3000));
    return [
      call % 2 === 0
        ? use("Read", { file_path: join(sandbox.project, name) })
        : use("Bash", { command: `cat ${name}` }),
    ];
  });
  const work = async (start) => {
    const model = await scriptedModel([...steps, [say("Done.")]].map((blocks) => () => sleep(ANSWER_MS, blocks)));
    const { child, done } = start([CLAUDE, "-p", "Read the files"], { ANTHROPIC_BASE_URL: model.url });
    child.stdin.end();
    const { stdout, stderr } = await done;
    model.close();
    if (stdout.trim() !== "Done.") throw new Error(stderr);
  };
  const ms = await medians(
    {
      bare: () => work((words, env) => sandbox.spawn(words, env)),
      recorded: () => work((words, env) => sandbox.start(["run", "--", ...words], env)),
    },
    3,
  );
  console.log(`bare ${Math.round(ms.bare)} ms, under reins run ${Math.round(ms.recorded)} ms`);
  judge("Claude Code under reins run, over the bare run", ms.recorded / ms.bare, 1.1);
} finally {
  await sandbox.dispose();
}
