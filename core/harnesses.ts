import { claudeCode } from "./claude-code";
import { genericHarness } from "./generic";
import type { Harness } from "./harness";

/** In the order in which they are asked whether a request is theirs. */
export const HARNESSES: readonly Harness[] = [claudeCode, genericHarness];

export function harnessNamed(name: string): Harness {
  return HARNESSES.find((harness) => harness.name === name) ?? genericHarness;
}
