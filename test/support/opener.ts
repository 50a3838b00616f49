import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

/** Stands in for Linux's `xdg-open`. `opened` waits for all that it was given, which must be one file of Reins'. */
export function fakeOpener(sandbox) {
  const given = sandbox.write("given", "");
  sandbox.write("bin/xdg-open", `#!/bin/sh\necho "$@" > "${given}"\n`, 0o755);
  const opened = async () => {
    await expect.poll(() => readFileSync(given, "utf8")).toMatch(/\n/);
    const file = readFileSync(given, "utf8").trim();
    expect(file).toMatch(/^\/\S+\/reins-open-\w{6}\/reins\.html$/);
    return file;
  };
  return { env: { PATH: `${join(sandbox.root, "bin")}:${sandbox.env.PATH}` }, opened };
}
