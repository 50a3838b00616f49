// Text that stands where a person's would, but is another agent's, a plugin's or a workflow script's.

import type { Claim, Prompt } from "../../../model/claims";
import { FROM_MOD, type TextPiece } from "../../../model/interfaces/harness";
import type { Thread } from "../../../model/session";
import { promptDigest } from "../../../protocols/wire/claims";
import { object, parseJson, text } from "../../../util/json";
import { preview } from "../../../util/text";
import { modSource } from "./mods";

interface Relayed {
  kind: "message" | "plugin" | "script" | "directive";
  from?: string;
  /** Where the sender's own words stand, within the client's. */
  start: number;
  end: number;
}

const OPENS_MESSAGE =
  /^\s*(?:<system-reminder>\s*)?(?:Another Claude session sent a message.*\n\s*)?<teammate-message /;
const MESSAGE = /^<teammate-message teammate_id="([^"\n]*)".*>\n?/gm;
const MESSAGE_END = "</teammate-message>";
const PLUGIN = /^The (\S+) plugin sent a message:\n/;
const PLUGIN_END = "\n\nThis is how Claude Code surfaces";
const SCRIPT = /^\[Workflow harness\b.*\n/;
const DIRECTIVE = /^<fork-boilerplate>.*?<\/fork-boilerplate>\s*(?:Your directive: )?/s;

export const SCRIPT_LABEL = "task from a workflow's script";

function messagesIn(source: string): Relayed[] {
  const openings = [...source.matchAll(MESSAGE)];
  return openings.map(({ 0: tag, 1: from, index }, position) => {
    const start = index + tag.length;
    const own = source.slice(start, openings[position + 1]?.index);
    const length = own.lastIndexOf(MESSAGE_END);
    return { kind: "message", from, start, end: start + (length < 0 ? own.length : length) };
  });
}

function relayedIn(source: string): Relayed[] {
  if (OPENS_MESSAGE.test(source)) return messagesIn(source);
  const [heading, from] = source.match(PLUGIN) ?? [];
  if (heading) {
    const end = source.lastIndexOf(PLUGIN_END);
    return [{ kind: "plugin", from, start: heading.length, end: end < heading.length ? source.length : end }];
  }
  const [script, directive] = [SCRIPT, DIRECTIVE].map((pattern) => source.match(pattern)?.[0]);
  const start = (script ?? directive)?.length;
  return start === undefined ? [] : [{ kind: script ? "script" : "directive", start, end: source.length }];
}

function wordsOf(source: string, { kind, start, end }: Relayed): string {
  const words = source.slice(start, end);
  if (kind === "script") return words.replace(/^ {2}/gm, "").trim();
  const notice = kind === "message" && words.startsWith("{") ? object(parseJson(words)) : {};
  return notice.type === "idle_notification" ? `Now idle. ${text(notice.result) ?? ""}`.trim() : words.trim();
}

/** The prompt that such a text is, without the client's words round it. */
export function relayedPrompt(source: string): (Prompt & { text: string }) | undefined {
  const parts = relayedIn(source);
  if (parts.length === 0) return undefined;
  const senders = [...new Set(parts.flatMap(({ from }) => from ?? []))];
  const said = parts
    .map((part) => `${senders.length > 1 ? `${part.from}: ` : ""}${wordsOf(source, part)}`)
    .join("\n\n");
  const origin = parts[0]?.kind === "plugin" ? "plugin" : "agent";
  return { text: said, preview: preview(said), origin, from: senders.join(", ") || undefined };
}

/** The messages from other agents among texts that opened no turn. */
export function messageMarks(texts: string[]): Claim[] {
  return texts.flatMap((source) =>
    (OPENS_MESSAGE.test(source) ? messagesIn(source) : []).map(
      (part): Claim => ({ type: "mark", mark: { kind: "message", from: part.from, text: wordsOf(source, part) } }),
    ),
  );
}

const ROLES: Partial<Record<Relayed["kind"], Thread["role"]>> = {
  message: "teammate",
  script: "workflow",
  directive: "fork",
};

/** What kind of agent opens with this text. */
export function roleIn(source: string): Thread["role"] {
  const [first] = relayedIn(source);
  return first && ROLES[first.kind];
}

/** A fork's first message answers the call that started it, and gives it its task. */
export function forkOpening(texts: string[]): Claim[] {
  const directive = texts.find((source) => DIRECTIVE.test(source));
  const task = directive && relayedPrompt(directive);
  return task ? [{ type: "thread", role: "fork", promptDigest: promptDigest(task.text) }] : [];
}

function ownPiece({ kind, from }: Relayed): Omit<TextPiece, "text"> {
  if (kind === "plugin") return { source: modSource(from), label: FROM_MOD, reason: "a mod sent it as a prompt" };
  const labels = { message: `message from ${from}`, script: SCRIPT_LABEL, directive: "task from the parent agent" };
  return { source: { kind: "message" }, label: labels[kind] };
}

/** Empty for any other text. */
export function splitRelayed(source: string): TextPiece[] {
  const parts = relayedIn(source);
  const wrapping = (start: number, end?: number): TextPiece => ({
    text: source.slice(start, end),
    source: { kind: "harness" },
    label: "reminder",
  });
  return parts
    .flatMap((part, index) => [
      ...(index === 0 ? [wrapping(0, part.start)] : []),
      { ...ownPiece(part), text: source.slice(part.start, part.end) },
      wrapping(part.end, parts[index + 1]?.start),
    ])
    .filter((piece) => piece.text !== "");
}
