// The real Claude Code making 50 tool calls, under `reins run` and bare, with a model that answers in 200 ms.
// With FLOOR=1 it also runs with Reins' hooks and telemetry sent to a server that does nothing.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { planChannels } from "../../collector/harnesses/claude-code/settings/plan";
import { hooksFor, variablesFor } from "../../collector/harnesses/claude-code/settings/switches";
import { say, scriptedModel, use } from "../support/model";
import { ROOT, Sandbox } from "../support/sandbox";
import { CLAUDE, makeShop } from "../support/shop";
import { judge, percentile } from "./measure";
import { realText } from "./requests";
import { startIdleReceiver } from "./servers";

const [CALLS, ANSWER_MS, TURNS] = [50, 200, 3];

function underHooksAndTelemetry([client, ...args], env) {
  process.env.REINS_DIST = join(ROOT, "dist");
  const settings = sandbox.write("floor.json", { hooks: hooksFor(idle.url, "http") });
  const variables = variablesFor(planChannels({}, []), { receiver: idle.url, relaysExports: true });
  return sandbox.spawn([client, "--settings", settings, ...args], { ...env, ...variables });
}

const sandbox = new Sandbox();
const idle = process.env.FLOOR ? await startIdleReceiver() : undefined;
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
  const taken = { bare: [], recorded: [], floor: [] };
  const work = async (name, start) => {
    const askedAt = [];
    const answer = (blocks) => () => {
      askedAt.push(performance.now());
      return sleep(ANSWER_MS, blocks);
    };
    const model = await scriptedModel([...steps, [say("Done.")]].map(answer));
    const startedAt = performance.now();
    const { child, done } = start([CLAUDE, "-p", "Read the files"], { ANTHROPIC_BASE_URL: model.url });
    child.stdin.end();
    const { stdout, stderr } = await done;
    const endedAt = performance.now();
    model.close();
    if (stdout.trim() !== "Done.") throw new Error(stderr);
    taken[name].push({
      all: endedAt - startedAt,
      "until the first request": askedAt[0] - startedAt,
      "between the requests": askedAt.at(-1) - askedAt[0] - CALLS * ANSWER_MS,
      "after the last answer": endedAt - askedAt.at(-1) - ANSWER_MS,
    });
  };
  for (let turn = 0; turn < TURNS; turn++) {
    await work("bare", (words, env) => sandbox.spawn(words, env));
    await work("recorded", (words, env) => sandbox.start(["run", "--", ...words], env));
    if (idle) await work("floor", underHooksAndTelemetry);
  }
  const recorded = (await sandbox.json("sessions")).filter(({ counts }) => counts.rounds === CALLS + 1);
  if (recorded.length !== TURNS) throw new Error(`Only ${recorded.length} of ${TURNS} runs were recorded whole.`);
  const ms = (name, part) =>
    Math.round(
      percentile(
        taken[name].map((parts) => parts[part]),
        0.5,
      ),
    );
  for (const part of Object.keys(taken.bare[0]))
    console.log(`${part}: bare ${ms("bare", part)} ms, under reins run ${ms("recorded", part)} ms`);
  if (idle) console.log(`The floor, over the bare run: ${(ms("floor", "all") / ms("bare", "all")).toFixed(3)}`);
  judge("Claude Code under reins run, over the bare run", ms("recorded", "all") / ms("bare", "all"), 1.05);
} finally {
  idle?.close();
  await sandbox.dispose();
}
