// Public transcripts of real work, against the totals that their README gives.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { totalUsage } from "../../core/model/usage";
import { Sandbox } from "../support/sandbox";
import { checkNoDrift } from "./checks";

export async function checkRealTranscripts(folder, tally, name = "claude") {
  const row = readFileSync(join(folder, "README.md"), "utf8").match(
    new RegExp(`^\\| \`${name}/\` \\|(.+)\\|$`, "m"),
  )[1];
  const [input, output, cacheWrite, cacheRead, cost] = row
    .split("|")
    .map((cell) => Number(cell.replace(/[\s,$]/g, "")));
  const sandbox = new Sandbox();
  try {
    const { problems } = await sandbox.json("import", join(folder, name));
    tally.require("import without problems", problems.length === 0, problems.join("\n"));
    const sessions = await sandbox.json("sessions");
    checkNoDrift(sessions, name, tally);
    const usage = totalUsage(sessions.map((session) => session.usage));
    for (const [name, expected] of Object.entries({ input, output, cacheWrite, cacheRead })) {
      tally.require("token totals", usage[name] === expected, `${name} is ${usage[name]}, not ${expected}`);
    }
    const priced = sessions.reduce((total, session) => total + session.cost, 0).toFixed(2);
    tally.require("cost", priced === cost.toFixed(2), `$${priced}, not $${cost}`);
  } finally {
    await sandbox.dispose();
  }
}
