// What a request shows of a person's doings since the model's last message, other than the prompt that opens its turn.

import type { Claim } from "../../../model/claims";
import { blocksOf, contentText, newMessages, textsOf } from "../../../protocols/wire/anthropic-messages";
import { typedClaim } from "../../../protocols/wire/claims";
import { type JsonObject, text } from "../../../util/json";
import { shellMarks } from "../common/marks";
import { findPrompt, INTERRUPTED, midTurnClaims, readPrompt } from "../common/prompts";
import { appendedAt, STEER_LABEL, splitText } from "../common/sources";

const SENT = { midTurn: "sent" } as const;

function steersIn(texts: string[]): Claim[] {
  const pieces = texts.flatMap((given) => splitText(given, "system"));
  return pieces.flatMap(({ text, label }) => (label === STEER_LABEL ? midTurnClaims([text], SENT) : []));
}

/** Prompts that waited together are sent together, and so are the `!` commands that were run before them. */
function openingsIn(texts: string[]): Claim[] {
  // Any text may follow a slash command, as its expansion or its output.
  const hasCommand = texts.some((given) => given.startsWith("<command-"));
  const opening = findPrompt(texts)?.text;
  return texts.flatMap((given) => {
    if (given.startsWith("<bash-std")) return shellMarks(given);
    const prompt = readPrompt(given);
    if (!prompt || prompt.text === opening) return [];
    if (given.startsWith("<bash-input>")) return [typedClaim(prompt.text, SENT)];
    return hasCommand ? [] : midTurnClaims([given], SENT);
  });
}

export function typedInBody(body: JsonObject): Claim[] {
  const fresh = newMessages(body);
  const results = fresh.flatMap(({ content }) => blocksOf(content)).filter(({ type }) => type === "tool_result");
  const outputs = results.map(({ content }) => contentText(content));
  const appended = outputs.map((output) => output.slice(appendedAt(output) ?? output.length));
  const steers = steersIn([...appended, ...fresh.flatMap(({ content }) => textsOf(content))]);
  const beside = fresh.flatMap(({ role, content }) => (role === "user" ? textsOf(content) : []));
  if (results.length === 0 || beside.some((given) => given.startsWith(INTERRUPTED)))
    return [...steers, ...openingsIn(beside)];
  // A skill's text follows its result.
  if (outputs.some((output) => output.startsWith("Launching skill:"))) return steers;
  const call = results.length === 1 ? text(results[0]?.tool_use_id) : undefined;
  return [...steers, ...midTurnClaims(beside, call ? { call } : SENT)];
}
