// Vitest's `test`, with a sandbox and a way to have servers closed afterwards.

import { test as base, onTestFinished } from "vitest";
import { Sandbox } from "./sandbox";

export const test = base.extend({
  sandbox: async ({ skip }, use) => {
    const sandbox = new Sandbox();
    if (process.env.TEST_IN_PROCESS) sandbox.spawn = () => skip("It starts a program.");
    await use(sandbox);
    await sandbox.dispose();
  },
});

export const posixTest = test.skipIf(process.platform === "win32");

export async function closedAfter(starting) {
  const service = await starting;
  onTestFinished(() => service.close());
  return service;
}
