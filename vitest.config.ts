import { defineConfig } from "vitest/config";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000, interval: 100 } } };

export default defineConfig({
  test: {
    // The tests mostly wait for other processes, so no core needs to be kept free.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules", "test/package"],
          // Loading the libraries again for each file would take a tenth of the time.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
          ...timeouts,
        },
      },
      { test: { name: "package", include: ["test/package/*.test.ts"], ...timeouts, testTimeout: 900_000 } },
    ],
  },
});
