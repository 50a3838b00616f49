// Any other program: one that talks to a model through the proxy, or whose telemetry follows a convention.

import type { Action } from "../../model/actions";
import { otherAction } from "../../model/actions";
import { UNKNOWN_DECISION } from "../../model/decisions";
import { type ExchangeMeta, header } from "../../model/evidence";
import type { Caller, Harness, MessageReader } from "../../model/interfaces/harness";
import { MAIN_THREAD } from "../../model/session";
import { firstOf } from "../../util/collections";
import { type JsonObject, object, objects, text } from "../../util/json";
import { MASK } from "../../util/masked-text";
import { preview } from "../../util/text";
import { operationOf, readOperation } from "../gen-ai";
import { PROTOCOLS } from "../wire/protocols";
import { sidePurpose } from "../wire/side-requests";
import { inConversations } from "./conversations";
import { splitReminders } from "./reminders";

const SHELLS = /\b(bash|sh|shell|powershell|terminal|exec|cmd)\b|^(run|execute) command$/;
const TELLING = ["command", "file_path", "path", "url", "query", "pattern"];

export function describeCall(tool: string, input: unknown): Action {
  const fields = new Map(
    Object.entries(object(input)).map(([key, value]) => [key.replaceAll("_", "").toLowerCase(), value]),
  );
  const field = (...names: string[]): string | undefined =>
    firstOf(names, (name) => {
      const value = fields.get(name);
      return typeof value === "string" ? value : undefined;
    });
  const words = tool.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, " ").toLowerCase();
  const command = text(field("command", "cmd"));
  if (command && SHELLS.test(words)) return { kind: "shell", command, description: field("description") };

  const path = text(field("filepath", "path", "absolutepath", "filename"));
  // An editor tool names what it is to do in a field.
  const verbs = `${words} ${command ?? field("mode") ?? ""}`;
  const [before, after] = [field("oldstring", "oldstr", "oldtext"), field("newstring", "newstr", "newtext")];
  const content = field("content", "filetext", "contents");
  const everywhere = fields.get("replaceall") === true || undefined;
  if (path && before !== undefined && after !== undefined)
    return { kind: "edit", path, edits: [{ before, after, everywhere }] };
  if (path && content !== undefined && /\b(write|create|save)\b/.test(verbs) && !/append/.test(verbs))
    return { kind: "write", path, content };
  if (path && /\b(read|view|cat)\b/.test(verbs) && !/\bdir/.test(words)) return { kind: "read", path };
  return otherAction(input, TELLING);
}

/** Not every protocol marks an error, and a session's harness may know a refusal by its first words. */
const RESULT_HEAD = 200;

/** People seldom put all that they say in one tag. */
function isTagged(text: string): boolean {
  const tag = text.trimStart().match(/^<([\w-]+)[\s>]/)?.[1];
  return tag !== undefined && text.trimEnd().endsWith(`</${tag}>`);
}

/** The last text that the user wrote. */
export function promptFinder(split: MessageReader["splitText"]): MessageReader["findPrompt"] {
  return (texts) => {
    const own = texts.flatMap((text) => split(text, "user")).filter(({ source }) => source.kind === "user");
    const typed = own.findLast(({ text }) => !isTagged(text)) ?? own.at(-1);
    return typed && { text: typed.text, preview: preview(typed.text), origin: "unknown" };
  };
}

const splitText: MessageReader["splitText"] = (text, role) =>
  role === "system" ? [{ text, source: { kind: "system_prompt" } }] : splitReminders(text);

export function identifyAnyCaller({ path, requestHeaders }: ExchangeMeta, body: JsonObject): Caller | undefined {
  if (!PROTOCOLS.some(({ isOwn }) => isOwn(path)) || objects(body.messages).length === 0) return undefined;
  const purpose = sidePurpose(body);
  const named = text(header(requestHeaders, "x-session-id"));
  // Earlier versions stored this header masked.
  const session = named === MASK ? undefined : named;
  return {
    session,
    isNamedOnWireOnly: true,
    thread: MAIN_THREAD,
    kind: purpose ? "auxiliary" : "main",
    purpose,
    claims: [],
  };
}

export const genericHarness: Harness = {
  name: "unknown",
  title: "the client",
  wire: { identifyCaller: identifyAnyCaller },
  telemetry: { read: (record, part) => readOperation(genericHarness, operationOf(record), record, part) },
  messages: { splitText, findPrompt: promptFinder(splitText) },
  tools: {
    describeCall,
    hidesExitCodes: true,
    readResult: (call, content, isError) => [
      {
        type: "result",
        call,
        isError: isError || undefined,
        errorHead: content.slice(0, RESULT_HEAD),
        asSent: true,
        content,
      },
    ],
  },
  deciding: { decideCall: ({ hasResult }) => ({ outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION }) },
  relate: inConversations,
};
