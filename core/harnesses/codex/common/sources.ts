// Where each text of a request came from: by Codex's own label, or by its markers where the label is left out.

import type { Claim, Prompt } from "../../../model/claims";
import { interruption } from "../../../model/decisions";
import type { TextPiece } from "../../../model/interfaces/harness";
import type { SourceKind } from "../../../model/sources";
import { preview } from "../../../util/text";

export const BASE_LABEL = "model.base_instructions";
export const HOOK_LABEL = "hooks.additional_context";

const KNOWN: [kind: SourceKind, name: string | undefined, label?: RegExp, marker?: RegExp][] = [
  ["hook", "Stop feedback", undefined, /^<hook_prompt\b/],
  ["hook", "hook context", /^hooks\./],
  ["user", undefined, /^user\./],
  ["system_prompt", undefined, /^model\.base/],
  ["instructions", "AGENTS.md", /^agents_md\./, /^(# AGENTS\.md instructions|<user_instructions>)/],
  ["skill", "skill list", /^host_skills\./, /^<skills_instructions>/],
  ["skill", "skill", /^skills?\./, /^<skill>/],
  ["memory", undefined, /^memor/],
  [
    "summary",
    undefined,
    /^(context_)?compaction(_summary|\.|$)/,
    /^(\[compaction: |Another language model started to solve)/,
  ],
  ["agent", "agent message", /^agent_message$/, /^<subagent_notification>/],
  ["harness", "permissions", /^permissions\./, /^<permissions instructions>/],
  ["harness", "environment", /^environments\./, /^<environment_context>/],
  ["harness", "interruption", undefined, /^<turn_aborted>/],
  ["user", "shell command", undefined, /^<user_shell_command>/],
];

const HOOK_PROMPT = /^<hook_prompt(?: hook_run_id="\w+:\d+:([^"]*)")?[^>]*>/;

export function withoutHeading(text: string): string {
  return text.replace(HOOK_PROMPT, "").replace(/<\/hook_prompt>$/, "");
}

function unmarked(text: string, role: string, label: string | undefined): Omit<TextPiece, "text"> {
  if (label) return { source: { kind: "harness" }, label: label.replace(/[._]/g, " "), certainty: "reported" };
  if (role !== "system") return { source: { kind: "user" } };
  const tag = text.match(/^<([\w ]+)>/)?.[1];
  if (tag) return { source: { kind: "harness" }, label: tag.replaceAll("_", " ") };
  // A hook's context and the user's developer instructions have no marker at all.
  return { source: { kind: /^You are (Codex|GPT|a coding agent)/.test(text) ? "system_prompt" : "unknown" } };
}

export function splitText(text: string, role: string, given?: string): TextPiece[] {
  const label = given === "unknown" ? undefined : given;
  const found =
    KNOWN.find(([, , own]) => label && own?.test(label)) ?? KNOWN.find(([, , , marker]) => marker?.test(text));
  if (!found) return [{ text, ...unmarked(text, role, label) }];
  const [kind, name] = found;
  const path = kind === "hook" ? text.match(HOOK_PROMPT)?.[1] : undefined;
  return [{ text, source: { kind, path }, label: name, certainty: label ? "reported" : "inferred" }];
}

export function findPrompt(texts: string[]): (Prompt & { text: string }) | undefined {
  const isTyped = (text: string): boolean =>
    !/^<\/?image\b/.test(text) && !KNOWN.some(([, , , marker]) => marker?.test(text));
  const text = texts.findLast(isTyped);
  return text === undefined ? undefined : { text, preview: preview(text), origin: "unknown" };
}

/** What a text that follows a response says of how that response fared. */
export function aftermathOf(text: string): Claim[] {
  if (text.startsWith("<turn_aborted>")) return [{ type: "aftermath", end: interruption("inferred") }];
  if (!HOOK_PROMPT.test(text)) return [];
  const detail = preview(withoutHeading(text));
  return [{ type: "aftermath", overruledBy: { by: "rule", mechanism: "hook", certainty: "reported", detail } }];
}
