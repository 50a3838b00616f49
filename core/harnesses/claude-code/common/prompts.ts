// Much of what stands in a user message was put there by the client. This tells the prompts from the rest.

import type { Claim, Prompt } from "../../../model/claims";
import { type Decision, interruption } from "../../../model/decisions";
import { WARM_UP } from "../../../model/rounds";
import type { Certainty } from "../../../model/sources";
import { typedClaim } from "../../../protocols/wire/claims";
import { preview, tagged } from "../../../util/text";
import { afterElements, withoutWrappers } from "../../../util/wrappers";
import { FEEDBACK, feedbackIn } from "./hook-feedback";
import { relayedPrompt } from "./relayed";
import { opensSteer, REFUSAL_ECHO } from "./typed";

const NOT_A_PROMPT =
  /^(<(system-reminder|local-command-\w+|bash-std(out|err)|ide_\w+|user-prompt-submit-hook)>|\[Request interrupted by user|\[Image: |Caveat: The messages below|Base directory for this skill:|This session is being continued from|Output token limit hit|Tool loaded\.)/;

export const INTERRUPTED = "[Request interrupted by user";

/** The client may put these before a prompt, in the same text. */
const CLIENT_TAG = /^<(system-reminder|ide_\w+)>/;

/** The prompt that a text is, in the form in which it was typed. */
export function readPrompt(source: string): (Prompt & { text: string }) | undefined {
  const whole = source.trim();
  if (/^(<system-reminder>\s*\[SYSTEM NOTIFICATION|<[a-z]+-notification>)/.test(whole))
    return { text: whole, origin: "task", preview: preview(tagged(whole, "summary") ?? "A background task ended") };
  const text = afterElements(whole, CLIENT_TAG);
  if (text === "" || NOT_A_PROMPT.test(text) || FEEDBACK.test(text)) return undefined;
  if (opensSteer(text) || text.startsWith(REFUSAL_ECHO)) return undefined;
  if (/^<(command-(name|message)|bash-input)>/.test(text)) {
    const shell = tagged(text, "bash-input");
    const name = tagged(text, "command-name") ?? "";
    const typed =
      shell === undefined ? `/${name.replace(/^\//, "")} ${tagged(text, "command-args") ?? ""}`.trim() : `! ${shell}`;
    return { text: typed, origin: "command", preview: preview(typed) };
  }
  return relayedPrompt(text) ?? { text, origin: "unknown", preview: preview(withoutWrappers(text) || text) };
}

/** A message from another agent, or from a timer, comes by the same queue as a person's. */
const RELAYED = /^<([a-z]+-message|channel|tick)[ >]/;

/** What a person typed among texts that came during a turn. */
export function midTurnClaims(texts: string[], place: Parameters<typeof typedClaim>[1]): Claim[] {
  const typed = texts
    .flatMap((given) => readPrompt(given) ?? [])
    .filter(({ origin, text }) => origin === "unknown" && !RELAYED.test(text));
  const prompt = readPrompt(typed.map(({ text }) => text).join("\n"));
  return prompt ? [{ ...typedClaim(prompt.text, place), prompt: { preview: prompt.preview, origin: "human" } }] : [];
}

export function findPrompt(texts: string[]): (Prompt & { text: string }) | undefined {
  // A command is followed by the text that it expands to, unless it ran locally and left its output.
  const localEnd = texts.findLastIndex((text) => /^<(local-command|bash)-stdout>/.test(text));
  const shell = texts[localEnd - 1]?.startsWith("<bash-input>") ? readPrompt(texts[localEnd - 1] ?? "") : undefined;
  const prompts = texts.slice(localEnd + 1).flatMap((text) => readPrompt(text) ?? []);
  return prompts.findLast((prompt) => prompt.origin === "command") ?? prompts.at(-1) ?? shell;
}

/** Some versions start each kind of subagent with this prompt, to fill the cache. */
export function warmUpPurpose(prompt: string | undefined): string | undefined {
  return prompt === "Warmup" ? WARM_UP : undefined;
}

/** Whether a program, not a person, drives the client. */
export function isHosted(entrypoint: unknown): boolean {
  return typeof entrypoint === "string" && entrypoint.startsWith("sdk-");
}

export function stopFeedback(text: string, certainty: Certainty): Claim[] {
  const feedback = feedbackIn(text);
  if (!feedback) return [];
  const overruledBy: Decision = {
    by: "rule",
    mechanism: "hook",
    certainty,
    source: { kind: "hook", hook: feedback.command },
    detail: preview(feedback.reason),
  };
  return [{ type: "aftermath", overruledBy }];
}

/** `texts` are those that follow the model's last message in a request. */
export function aftermathIn(texts: string[]): Claim[] {
  return texts.flatMap((text): Claim[] => {
    if (text.startsWith(INTERRUPTED)) return [{ type: "aftermath", end: interruption("inferred") }];
    const remaining = text.match(/^USD budget: \S+; \$(-?[\d.]+) remaining$/m)?.[1];
    return remaining ? [{ type: "budget", remaining: Number(remaining) }] : stopFeedback(text, "inferred");
  });
}
