import { once } from "node:events";
import { join } from "node:path";
import { expect } from "vitest";
import { posixTest } from "../support/fixtures";
import { ROOT } from "../support/sandbox";

posixTest.for(["SIGTERM", "SIGKILL"])(
  "what npm started ends in good order after %s to npm",
  async (signal, { sandbox }) => {
    sandbox.write("shop/package.json", { scripts: { start: "node server.mjs" } });
    sandbox.write(
      "shop/server.mjs",
      `import { endWithNpm } from ${JSON.stringify(join(ROOT, "scripts", "end-with-npm.mjs"))};
    endWithNpm();
    const serving = setTimeout(() => {}, 100_000);
    process.on("SIGTERM", () => {
      clearTimeout(serving);
      console.log("stopped");
    });
    console.log("ready");`,
    );
    const { child, done } = sandbox.spawn(["npm", "start", "--silent"]);
    await once(child.stdout, "data");
    child.kill(signal);
    expect((await done).stdout).toContain("stopped");
  },
);
