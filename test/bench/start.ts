// How much longer a reading command takes than one that does nothing, with real history and a config.json.

import { join } from "node:path";
import { Sandbox } from "../support/sandbox";
import { writeCorpus } from "./corpus";
import { judge, medians } from "./measure";

const sandbox = new Sandbox();
try {
  const logs = join(sandbox.root, "logs");
  writeCorpus(logs, 20e6);
  sandbox.write("data/config.json", { exclude: ["/work/secret"], alerts: { "same-call": { times: 4 } } });
  await sandbox.json("import", logs);
  const { length } = await sandbox.json("sessions");
  const command = (word) => async () => {
    const { code, stdout, stderr } = await sandbox.reins([word]);
    if (code !== 0 || !stdout) throw new Error(stderr);
  };
  const ms = await medians({ version: command("--version"), sessions: command("sessions") }, 31);
  console.log(`--version ${Math.round(ms.version)} ms, sessions ${Math.round(ms.sessions)} ms with ${length} sessions`);
  judge("reins sessions over reins --version", ms.sessions / ms.version, 2);
} finally {
  await sandbox.dispose();
}
