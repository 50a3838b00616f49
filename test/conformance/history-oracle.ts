// What people typed and what hooks complained of, taken straight from the rows. It shares no code with Reins' readers.

const between = (text, tag) => text.match(new RegExp(`<${tag}>(.*)</${tag}>`, "s"))?.[1];
const blocks = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
const texts = (content) => blocks(content).flatMap((block) => (block.type === "text" ? block.text.trim() : []));
const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const CLIENT_ELEMENT = /<(system-reminder|ide_\w+|local-command-\w+|user-prompt-submit-hook)>[\s\S]*<\/\1>/g;
const CLIENT_TEXT =
  /^(\[Request interrupted|\[Image: |Tool loaded\.|Stop hook feedback:|Caveat: |This session is being continued|Base directory for|\{"task_id"|<[a-z]+-notification>|<teammate-message)/;

function inText(kind, given) {
  if (given.startsWith("<bash-std"))
    return ["bash-stdout", "bash-stderr"].flatMap((tag) => {
      const output = between(given, tag) ?? "";
      return output.startsWith("<persisted-output>") ? [] : [["output of ! commands", unescaped(output)]];
    });
  if (given.startsWith("<bash-input>")) return [["commands", between(given, "bash-input")]];
  if (given.startsWith("<command-"))
    return [["commands", `${between(given, "command-name")} ${between(given, "command-args") ?? ""}`]];
  const text = given.replace(CLIENT_ELEMENT, "").trim();
  return CLIENT_TEXT.test(text) ? [] : [[kind, text]];
}

function inResult({ content, is_error }, { toolUseResult }) {
  const text = texts(content).join("\n");
  const answers = [
    ...Object.values(toolUseResult?.answers ?? {}),
    ...Object.values(toolUseResult?.annotations ?? {}).map(({ notes }) => notes),
  ].map((answer) => ["answers to questions", [answer].flat().join(",")]);
  if (!is_error) return answers;
  const hook = text.match(/^(?:PreToolUse:\S+ hook error: (?:\[.*?\]: )?([\s\S]*)|(Hook PreToolUse:\S+ denied.*))/);
  if (hook) return [["hook errors", hook[1] ?? hook[2]]];
  const [, words = ""] = text.split(/(?:he user said|reason for the rejection):/);
  if (!/^(The user doesn't want|Permission for this tool)/.test(text) || words.includes("wants to clarify")) return [];
  return [["words of refusals", words.split(/<system-reminder>|Note: The user's next message/)[0]]];
}

const hookError = (error) => ["hook errors", String(error ?? "").replace(/^\[[\s\S]*?\]: /, "")];

function inClaudeRow(row) {
  const { type, attachment, message } = row;
  if (type === "queue-operation") {
    const kind = { enqueue: "queued prompts", popAll: "withdrawn", popOne: "withdrawn" }[row.operation];
    return kind ? texts(row.content).flatMap((text) => inText(kind, text)) : [];
  }
  if (row.subtype === "stop_hook_summary") return (row.hookErrors ?? []).map(hookError);
  if (row.subtype === "local_command") return inText("commands", row.content).filter(([, text]) => text[0] === "/");
  if (attachment?.type === "queued_command" && attachment.commandMode !== "task-notification")
    return texts(attachment.prompt).flatMap((text) => inText("queued prompts", text));
  if (attachment?.type === "hook_non_blocking_error") return [hookError(attachment.stderr)];
  if (attachment?.type === "hook_blocking_error") return [hookError(attachment.blockingError?.blockingError)];
  if (attachment?.type === "hook_error_during_execution") return [hookError(attachment.content)];
  if (type !== "user" || row.isMeta || row.isCompactSummary) return [];
  const results = blocks(message.content).filter((block) => block.type === "tool_result");
  const kind = results.length > 0 ? "text beside results" : "prompts";
  const own = row.isSidechain && results.length === 0 ? [] : texts(message.content);
  return [...results.flatMap((result) => inResult(result, row)), ...own.flatMap((text) => inText(kind, text))];
}

function inOtherRow({ type, payload, data }) {
  if (payload?.type === "user_message") return [["prompts", payload.message]];
  if (payload?.item?.type === "UserMessage") return [["prompts", texts(payload.item.content).join("")]];
  if (type === "user.message" && !data.source) return [["prompts", data.content]];
  if (type === "permission.completed") return [["words of refusals", data.result?.feedback]];
  if (type === "hook.end") return [hookError(data.error?.message)];
  const answer =
    type === "tool.execution_complete" && data.result?.content?.match(/^User (?:responded|selected): ([\s\S]*)/);
  return answer ? [["answers to questions", answer[1]]] : [];
}

export const squeezed = (text) => text.replace(/\s+/g, " ").trim();

/** `session` is left out for other agents, whose rows do not name it. */
export function expectedIn(rows) {
  // A subagent's prompts are its caller's.
  if (rows[0]?.payload?.source?.subagent) return [];
  return rows.flatMap((row) =>
    (row.sessionId ? inClaudeRow(row) : inOtherRow(row)).flatMap(([kind, text]) =>
      text?.trim() ? { kind, text: squeezed(text), session: row.sessionId, id: row.uuid ?? row.timestamp } : [],
    ),
  );
}
