// What the transcript says the client put into the conversation. It is proof of a text's source, where a marker in
// the request is only a sign: any file can hold the same words.

import type { Claim, InjectedPart } from "../../../model/claims";
import { UNKNOWN_REMINDER } from "../../../model/drift";
import { FROM_MOD } from "../../../model/interfaces/harness";
import type { SourceKind } from "../../../model/sources";
import { contentText } from "../../../protocols/wire/anthropic-messages";
import { injectionClaim } from "../../../protocols/wire/claims";
import { digest } from "../../../util/digest";
import { flag, type JsonObject, list, object, objects, text } from "../../../util/json";
import { LOAD_REASONS } from "../common/instruction-files";
import { THROUGH_MOD } from "../common/mods";
import { isModEvent } from "../common/names";
import { splitRelayed } from "../common/relayed";
import { STEER_LABEL, splitReminders, splitText, TIMER_LABEL } from "../common/sources";
import { isRewrittenPrompt, modParts } from "./mods";
import { isSteer } from "./queue";

type Part = Omit<InjectedPart, "length">;

const KINDS: Record<string, [SourceKind, label: string]> = {
  output_style: ["output_style", "output style"],
  output_style_instructions: ["output_style", "output style"],
  skill_listing: ["skill", "skill list"],
  invoked_skills: ["skill", "skill"],
  agent_listing_delta: ["agent", "agent list"],
  mcp_instructions_delta: ["mcp", "MCP instructions"],
  file: ["harness", "attached file"],
};

const untagged = (rendered: string): string =>
  rendered.replace(/^\s*<system-reminder>|<\/system-reminder>\s*$/g, "").trim();

function filePart(file: JsonObject, reason?: string): Part {
  const kind = /Mem$/.test(String(file.type)) ? "memory" : "instructions";
  return { source: { kind, path: text(file.path) }, label: kind, reason };
}

function instructionParts(attachment: JsonObject, body: string): InjectedPart[] {
  const starts: [number, Part][] = [[0, { source: { kind: "harness" }, label: "instructions preface" }]];
  let position = 0;
  for (const file of objects(attachment.files)) {
    const start = body.indexOf(`Contents of ${file.path}`, position);
    if (start < 0) continue;
    starts.push([start, filePart(file, flag(attachment.changed) ? LOAD_REASONS.changed : undefined)]);
    position = start + String(file.content).trim().length;
  }
  return starts.map(([start, part], index) => ({ ...part, length: (starts[index + 1]?.[0] ?? body.length) - start }));
}

/** Several hooks' outputs share one reminder. */
function hookParts(attachment: JsonObject, body: string): InjectedPart[] {
  const hook = text(attachment.command) ?? text(object(attachment.blockingError).command);
  const label = isModEvent(attachment.hookName) ? FROM_MOD : `${attachment.hookEvent} hook`;
  const outputs = list(attachment.content).map((output) => String(output).trim());
  const parts: InjectedPart[] = [];
  let position = 0;
  for (const [index, output] of outputs.entries()) {
    const found = body.indexOf(output, position);
    const end = found < 0 || index === outputs.length - 1 ? body.length : found + output.length;
    parts.push({ length: end - position, source: { kind: "hook", hook }, label, offered: digest(output) });
    position = end;
  }
  return parts.length > 0 ? parts : [{ length: body.length, source: { kind: "hook", hook }, label }];
}

function steerParts(typed: string, body: string): InjectedPart[] {
  // The client's words before it may hold a short prompt too.
  const start = body === typed ? 0 : body.indexOf(typed, body.indexOf("\n"));
  const own: Part = { source: { kind: "user" }, label: STEER_LABEL };
  if (start < 0) return [{ ...own, length: body.length }];
  const wrapping = (length: number): InjectedPart => ({ length, source: { kind: "harness" }, label: "reminder" });
  return [wrapping(start), { ...own, length: typed.length }, wrapping(body.length - start - typed.length)].filter(
    ({ length }) => length > 0,
  );
}

function partsOf(attachment: JsonObject, body: string): InjectedPart[] {
  const type = String(attachment.type);
  const whole = (part: Part): InjectedPart[] => [{ ...part, length: body.length }];
  const [marked] = splitReminders(body);
  if (type === "instructions") return instructionParts(attachment, body);
  if (type === "nested_memory") return whole(filePart({ path: attachment.path }));
  // A built-in plugin loads nested AGENTS.md files in the guise of a hook.
  if (attachment.hookName === "tool.call" && marked?.source.path) return whole(filePart({ path: marked.source.path }));
  if (/^(async_)?hook_/.test(type)) return hookParts(attachment, body);
  // A file that the user mentions, or that is restored after a compaction, is given as if the model had read it.
  if (type === "file" && !body.startsWith("Called the"))
    return whole({ source: { kind: "tool_result", path: text(attachment.filename) }, label: "attached file" });
  if (type === "queued_command" && isSteer(attachment)) return steerParts(contentText(attachment.prompt).trim(), body);
  const relayed = splitRelayed(body);
  if (relayed.length > 0) return relayed.map(({ text, source, label }) => ({ length: text.length, source, label }));
  const known = KINDS[type];
  if (known) return whole({ source: { kind: known[0] }, label: known[1] });
  return whole({
    source: { kind: "harness" },
    label: marked?.label === UNKNOWN_REMINDER ? type.replaceAll("_", " ") : marked?.label,
  });
}

/** Without its headings, nothing shows where one file ends and the next begins. */
export function untracedInjection(rendered: string): Claim {
  const body = untagged(rendered);
  return injectionClaim(body, [{ length: body.length, source: { kind: "unknown" }, label: UNKNOWN_REMINDER }]);
}

export function attachmentInjection(row: JsonObject, rendered: string): Claim {
  const attachment = object(row.attachment);
  const body = untagged(rendered);
  const file = attachment.type === "nested_memory" ? object(attachment.content) : {};
  const original = text(file.rawContent) ?? (file.contentDiffersFromDisk === false ? text(file.content) : undefined);
  return injectionClaim(body, modParts(row, body) ?? partsOf(attachment, body), original);
}

/** Older versions log what a reminder was made from, but not the words round it. */
export function unrenderedTexts(attachment: JsonObject): string[] {
  const lines = (field: unknown): string => list(field).join("\n");
  const texts: Record<string, () => string | undefined> = {
    hook_additional_context: () => lines(attachment.content),
    hook_success: () =>
      /^(SessionStart|UserPromptSubmit)$/.test(String(attachment.hookEvent)) ? text(attachment.content) : undefined,
    hook_blocking_error: () => text(object(attachment.blockingError).blockingError),
    nested_memory: () => text(object(attachment.content).content),
    skill_listing: () => text(attachment.content),
    agent_listing_delta: () => lines(attachment.addedLines),
    mcp_instructions_delta: () => lines(attachment.addedBlocks),
    deferred_tools_delta: () => lines(attachment.addedLines),
    queued_command: () => contentText(attachment.prompt),
    edited_text_file: () => text(attachment.snippet),
    file: () => text(object(object(attachment.content).file).content),
  };
  const type = String(attachment.type);
  const found = Object.hasOwn(texts, type) ? texts[type]?.() : undefined;
  return found?.trim() ? [found] : [];
}

/** The texts of a user row. A row that says how its prompt came is the user's own, whatever it looks like. */
export function userInjections(row: JsonObject, texts: string[]): Claim[] {
  const wasTyped =
    !flag(row.isMeta) && texts.length === 1 && (row.promptSource === "typed" || row.promptSource === "sdk");
  return texts.flatMap((given): Claim[] => {
    const body = given.trim();
    const parts = splitText(body, "user").map(({ text, source, label }): InjectedPart => {
      const { length } = text;
      if (isRewrittenPrompt(row)) return { length, source: { kind: "user" }, label: THROUGH_MOD };
      if (wasTyped && !/^<(local-command|bash-std|task-notification)/.test(body))
        return { length, source: { kind: "user" } };
      if (row.turnOrigin === "scheduled") return { length, source: { kind: "message" }, label: TIMER_LABEL };
      return source.kind === "user" && flag(row.isMeta)
        ? { length, source: { kind: "harness" }, label: "expansion" }
        : { length, source, label };
    });
    const isUnknown = parts.some(({ label }) => label === UNKNOWN_REMINDER);
    return [injectionClaim(body, parts), ...(isUnknown ? [{ type: "unknown", kind: "text" } as const] : [])];
  });
}
