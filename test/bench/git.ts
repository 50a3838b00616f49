// What reading git adds to an import. GIT_HISTORY lists folders of transcripts whose repositories are on this machine.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Sandbox } from "../support/sandbox";
import { judge, medians } from "./measure";

const folders = process.env.GIT_HISTORY?.split(delimiter) ?? [];
if (folders.length === 0) console.log("Skipped: name some folders of transcripts in GIT_HISTORY.");

const sandbox = new Sandbox();
try {
  const log = join(sandbox.root, "git.log");
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const counting = dirname(sandbox.write("counting/git", `#!/bin/sh\necho >> '${log}'\nexec '${git}' "$@"\n`, 0o755));
  const importing = async (paths, PATH) => {
    rmSync(sandbox.data, { recursive: true, force: true });
    sandbox.write("git.log", "");
    const { code, stderr } = await sandbox.reins(["import", ...paths], { env: { PATH } });
    if (code !== 0) throw new Error(stderr);
    return readFileSync(log).length;
  };
  for (const folder of folders) {
    const ms = await medians(
      { with: () => importing([folder], dirname(git)), without: () => importing([folder], sandbox.home) },
      5,
    );
    const all = readdirSync(folder, { recursive: true }).flatMap((name) =>
      name.endsWith(".jsonl") ? join(folder, name) : [],
    );
    const some = all.filter((_, index) => index % 8 === 0);
    const [few, many] = [await importing(some, counting), await importing(all, counting)];
    console.log(
      `${folder}: ${Math.round(ms.with)} ms with git, ${Math.round(ms.without)} ms without; ${few} git processes for ${some.length} transcripts, ${many} for ${all.length}`,
    );
    judge("Import with git over without", ms.with / ms.without, 1.15);
    judge("Git processes for eight times the transcripts, over those for few", many / few, 1.5);
  }
} finally {
  await sandbox.dispose();
}
