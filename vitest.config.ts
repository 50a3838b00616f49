import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const timeouts = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 60_000, interval: 100 } } };
const product = {
  include: ["test/**/*.test.ts"],
  alias: { "@": import.meta.dirname },
  // Loading the libraries again for each file would take a tenth of the time.
  isolate: false,
  unstubEnvs: true,
  restoreMocks: true,
  ...timeouts,
};
const NOT_PRODUCT = ["**/node_modules", "test/package"];
/** The slowest first. */
const END_TO_END_FOLDERS = ["real-clients", "browser", "faults", "cli"];
const END_TO_END = `test/{${END_TO_END_FOLDERS}}/**`;

/** Vitest starts with the largest files. But a short file can take minutes, and at the end it would run alone. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const folders = [...END_TO_END_FOLDERS, "collector", "db", "core"];
    const rank = ({ moduleId }: TestSpecification): number => {
      const found = folders.findIndex((folder) => moduleId.includes(`/test/${folder}/`));
      return found < 0 ? folders.length : found;
    };
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // One more than the cores, so that none is idle while a test waits for a timer.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowestFirst },
    projects: [
      { test: { name: "product", ...product, exclude: NOT_PRODUCT } },
      // In the remaining folders, a test that starts a program skips itself (test/support/fixtures.ts).
      { test: { name: "fast", ...product, exclude: [...NOT_PRODUCT, END_TO_END], env: { TEST_IN_PROCESS: "1" } } },
      { test: { name: "package", include: ["test/package/*.test.ts"], ...timeouts, testTimeout: 900_000 } },
    ],
  },
});
