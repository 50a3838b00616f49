import type { Harness } from "../model/interfaces/harness";
import { genericHarness } from "../protocols/generic";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { dsh } from "./dsh";
import { langGraph } from "./langgraph";
import { strands } from "./strands";

/** In the order in which they are asked whether a request is theirs. */
export const HARNESSES: readonly Harness[] = [claudeCode, codex, dsh, copilot, strands, langGraph, genericHarness];

export function harnessNamed(name: string): Harness {
  return HARNESSES.find((harness) => harness.name === name) ?? genericHarness;
}

/** One channel may know the harness where another does not. The most particular one comes first in the list. */
export function harnessOf(facts: readonly { harness: string }[]): Harness {
  return HARNESSES.find(({ name }) => facts.some(({ harness }) => harness === name)) ?? genericHarness;
}
