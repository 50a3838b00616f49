// A real repository, with commits at chosen times.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function repositoryIn(sandbox, root = sandbox.project) {
  mkdirSync(root, { recursive: true });
  let date = {};
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      env: { ...sandbox.env, GIT_CONFIG_NOSYSTEM: "1", ...date },
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  /** All that git does from now on is done at that time. */
  const setTime = (at) => {
    const stamp = `${Math.floor(at / 1000)} +0000`;
    date = { GIT_AUTHOR_DATE: stamp, GIT_COMMITTER_DATE: stamp };
  };
  /** A file whose text is null is removed. Returns the hash. */
  const commit = (at, files, subject = "Change") => {
    setTime(at);
    for (const [name, text] of Object.entries(files)) {
      const path = join(root, name);
      mkdirSync(dirname(path), { recursive: true });
      if (text === null) rmSync(path, { recursive: true });
      else writeFileSync(path, typeof text === "string" ? text : JSON.stringify(text, null, 2));
    }
    git("add", "--all");
    git("commit", "--allow-empty", "-m", subject);
    return git("rev-parse", "HEAD");
  };
  git("init", "-b", "main");
  return { root, git, setTime, commit };
}
