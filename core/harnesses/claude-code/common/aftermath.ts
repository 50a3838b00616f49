// What the client adds to the conversation says how the response before it fared, and how much may still be spent.

import { interruption } from "../../../model/decisions";
import type { Claim } from "../../../model/facts";
import type { Certainty, Decision } from "../../../model/vocabulary";
import { preview } from "../../../util/text";
import { INTERRUPTED } from "./prompts";

export function stopFeedback(text: string, certainty: Certainty): Claim[] {
  const [found, hook, reason = ""] =
    text.match(/^(?:Subagent)?Stop hook feedback:\s*(?:- )?(?:\[(.+?)\]: )?(.*)/s) ?? [];
  const overruledBy: Decision = {
    by: "rule",
    mechanism: "hook",
    certainty,
    source: { kind: "hook", hook },
    detail: preview(reason),
  };
  return found ? [{ type: "aftermath", overruledBy }] : [];
}

/** `texts` are those that follow the model's last message in a request. */
export function aftermathIn(texts: string[]): Claim[] {
  return texts.flatMap((text): Claim[] => {
    if (text.startsWith(INTERRUPTED)) return [{ type: "aftermath", end: interruption("inferred") }];
    const remaining = text.match(/^USD budget: \S+; \$(-?[\d.]+) remaining$/m)?.[1];
    return remaining ? [{ type: "budget", remaining: Number(remaining) }] : stopFeedback(text, "inferred");
  });
}
