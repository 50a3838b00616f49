// Plays a script as Claude Code would live it.

import { randomUUID } from "node:crypto";
import { CLAUDE_CODE } from "../../../../core/harnesses/claude-code/common/names";
import { demoPoint, demoPrefix } from "../../../../core/views/demo";
import type { Block, Stage } from "../../../clients/stage";
import { playCalls } from "./calls";
import { Conversation, newId } from "./conversation";
import type { Project } from "./project";
import { COMPACTION_REQUEST, SCRIPTED, summaryMessage } from "./prompt";
import { PERMISSION_MODE, Reporter } from "./reporter";
import type { Call, Script, ScriptRound } from "./script";
import { inputOf } from "./tools";

const TYPING_MS = 25_000;

export interface Client {
  stage: Stage;
  project: Project;
  reporter: Reporter;
  conversation: Conversation;
  /** The paths of the instruction files that are in the window. */
  loaded: Set<string>;
}

async function loadInstructions({ project, reporter, conversation, loaded }: Client, reason: string): Promise<void> {
  const [path, content] = [project.pathOf("CLAUDE.md"), project.read("CLAUDE.md")];
  loaded.add(path);
  await reporter.hook("InstructionsLoaded", { file_path: path, load_reason: reason });
  conversation.remind("user", `Codebase and user instructions follow.\n\nContents of ${path}:\n\n${content.trim()}`, {
    type: "instructions",
    files: [{ path, type: "Project", content }],
  });
}

async function playPrompt(client: Client, prompt: string): Promise<void> {
  const { stage, reporter, conversation, loaded } = client;
  const isFirst = loaded.size === 0;
  if (!isFirst) stage.clock += TYPING_MS;
  reporter.promptId = randomUUID();
  await reporter.hook("UserPromptSubmit", { prompt });
  reporter.event("user_prompt", { prompt });
  reporter.row({
    type: "user",
    message: { role: "user", content: prompt },
    promptId: reporter.promptId,
    permissionMode: PERMISSION_MODE,
    turnOrigin: "human",
    promptSource: "typed",
  });
  if (isFirst) {
    reporter.row({ type: "system", subtype: "informational", content: SCRIPTED });
    await loadInstructions(client, "session_start");
  }
  conversation.add("user", { type: "text", text: prompt });
}

async function playRound(
  client: Client,
  { round: said, isPoint, because }: ScriptRound,
  { scene }: Script,
): Promise<void> {
  const { project, reporter, conversation } = client;
  const calls = new Map<string, Call>();
  const content = said.map((part): Block => {
    if (typeof part === "string") return { type: "text", text: part };
    const id = newId("toolu");
    calls.set(id, part);
    return { type: "tool_use", id, name: part.tool, input: inputOf(part, project) };
  });
  const { requestId, message } = await conversation.ask("main", content, {
    requestId: isPoint && demoPoint(scene),
    because,
  });
  for (const block of content) {
    conversation.add("assistant", block);
    reporter.row({ type: "assistant", requestId, message: { ...message, content: [block] } });
  }
  if (calls.size > 0) await playCalls(client, calls, requestId);
  else await reporter.hook("Stop", { last_assistant_message: said.join("\n") });
}

async function playCompaction(client: Client, summary: string): Promise<void> {
  const { reporter, conversation, loaded } = client;
  const [preTokens, text] = [conversation.tokens, summaryMessage(summary)];
  conversation.add("user", { type: "text", text: COMPACTION_REQUEST });
  await conversation.ask("compaction", [{ type: "text", text: summary }]);
  conversation.clear();
  loaded.clear();
  conversation.add("user", { type: "text", text });
  const compactMetadata = { trigger: "auto", preTokens, postTokens: conversation.tokens };
  reporter.row({ type: "system", subtype: "compact_boundary", compactMetadata });
  reporter.row({ type: "user", message: { role: "user", content: text }, isCompactSummary: true });
  await loadInstructions(client, "compact");
}

/** Only a recorded session has all four channels. */
export async function play(stage: Stage, project: Project, script: Script, isRecorded: boolean): Promise<void> {
  project.write(script.files ?? {});
  const session = `${demoPrefix(script.scene)}-${randomUUID()}`;
  const reporter = new Reporter(stage, session, project.folder, isRecorded);
  const conversation = new Conversation(reporter, script.model ?? "claude-opus-4-5");
  const client = { stage, project, reporter, conversation, loaded: new Set<string>() };
  stage.snapshots.takeFirst(CLAUDE_CODE, session, project.folder);
  for (const step of script.steps) {
    if ("prompt" in step) await playPrompt(client, step.prompt);
    else if ("round" in step) await playRound(client, step, script);
    else await playCompaction(client, step.summary);
  }
  await reporter.close();
}
