// A program that gives the Agent SDK no system prompt gets one sentence, not Claude Code's prompt.

import type { Claim } from "../../../model/claims";
import { textsOf } from "../../../protocols/wire/anthropic-messages";

const IDENTITY = /^You are a Claude agent, built on [^\n.]*\.$/;

export const MINIMAL_PROMPT: Claim = {
  type: "session",
  barePrompt: {
    name: "the Agent SDK's minimal system prompt, not Claude Code's",
    advice: 'To have it work as Claude Code does, pass systemPrompt: { type: "preset", preset: "claude_code" }.',
  },
};

export function isVolatile(systemText: string): boolean {
  return systemText.startsWith("x-anthropic-billing-header:");
}

/** `system` is that of a request of the main thread. */
export function systemPromptClaims(system: unknown): Claim[] {
  const [first = "", ...rest] = textsOf(system).filter((text) => !isVolatile(text) && text.trim() !== "");
  return rest.length === 0 && IDENTITY.test(first.trim()) ? [MINIMAL_PROMPT] : [];
}
