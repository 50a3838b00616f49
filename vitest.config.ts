import { defineConfig } from "vitest/config";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000, interval: 100 } } };
const product = {
  include: ["test/**/*.test.ts"],
  // Loading the libraries again for each file would take a tenth of the time.
  isolate: false,
  unstubEnvs: true,
  restoreMocks: true,
  ...timeouts,
};
const NOT_PRODUCT = ["**/node_modules", "test/package"];
const END_TO_END = "test/{browser,cli,faults,real-clients}/**";

export default defineConfig({
  test: {
    // The tests mostly wait for other processes, so no core needs to be kept free.
    maxWorkers: "100%",
    projects: [
      { test: { name: "product", ...product, exclude: NOT_PRODUCT } },
      // In the remaining folders, a test that starts a program skips itself (test/support/fixtures.ts).
      { test: { name: "fast", ...product, exclude: [...NOT_PRODUCT, END_TO_END], env: { TEST_IN_PROCESS: "1" } } },
      { test: { name: "package", include: ["test/package/*.test.ts"], ...timeouts, testTimeout: 900_000 } },
    ],
  },
});
