// The window of a scripted session, and its requests to the model.

import { randomBytes } from "node:crypto";
import type { JsonObject } from "../../../../core/util/json";
import { estimateTokens } from "../../../../core/util/text";
import type { Block, Cue } from "../../../clients/stage";
import { SYSTEM_PROMPT, TOOLS } from "./prompt";
import type { Reporter } from "./reporter";

const FIXED_TOKENS = estimateTokens(SYSTEM_PROMPT + JSON.stringify(TOOLS));
const FIRST_TOKEN_MS = 900;
const MS_PER_TOKEN = 14;

export const newId = (prefix: string): string => `${prefix}_demo${randomBytes(8).toString("hex")}`;

export class Conversation {
  tokens = FIXED_TOKENS;
  private cachedTokens = 0;
  private messages: { role: string; content: object[] }[] = [];

  constructor(
    private readonly reporter: Reporter,
    private readonly model: string,
  ) {}

  add(role: "user" | "assistant" | "system", block: object): void {
    const last = this.messages.at(-1);
    if (last?.role === role) last.content.push(block);
    else this.messages.push({ role, content: [block] });
    this.tokens += estimateTokens(JSON.stringify(block));
  }

  /** A text that the client puts in, with the transcript's record of where it is from. */
  remind(role: "user" | "system", text: string, attachment: JsonObject): void {
    const tagged = `<system-reminder>\n${text}\n</system-reminder>`;
    this.add(role, { type: "text", text: role === "user" ? tagged : text });
    this.reporter.row({ type: "attachment", attachment, rendered: [{ content: tagged }], renderedRole: role });
  }

  async ask(
    kind: "main" | "compaction",
    content: Block[],
    given: Partial<Pick<Cue, "requestId" | "because">> = {},
  ): Promise<Cue> {
    const { model, messages } = this;
    const output = estimateTokens(JSON.stringify(content));
    const cue: Cue = {
      requestId: given.requestId ?? newId("req"),
      because: given.because,
      takesMs: FIRST_TOKEN_MS + MS_PER_TOKEN * output,
      message: {
        id: newId("msg"),
        type: "message",
        role: "assistant",
        model,
        content,
        stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn",
        usage: {
          input_tokens: 3,
          output_tokens: output,
          cache_creation_input_tokens: this.tokens - this.cachedTokens,
          cache_read_input_tokens: this.cachedTokens,
        },
      },
    };
    const system = [{ type: "text", text: SYSTEM_PROMPT, cache_control: { type: "ephemeral" } }];
    await this.reporter.request(kind, { model, system, tools: TOOLS, messages, max_tokens: 32_000, stream: true }, cue);
    this.cachedTokens = this.tokens;
    return cue;
  }

  clear(): void {
    this.messages = [];
    this.tokens = this.cachedTokens = FIXED_TOKENS;
  }
}
