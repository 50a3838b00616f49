// Vitest's `test`, with a sandbox and a way to have servers closed afterwards.

import { test as base, onTestFinished } from "vitest";
import { Sandbox } from "./sandbox";

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  sandbox: async ({}, use) => {
    const sandbox = new Sandbox();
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
