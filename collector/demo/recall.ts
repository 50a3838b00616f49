// Lets "Test this" work in the demo. Asked a round of the story again, the model does the same, unless its reason is gone.

import { type JsonObject, object, objects, parseJson, text } from "../../core/util/json";
import type { Cue, ModelMessage } from "../clients/stage";

const AT_A_LOSS = "I see nothing more to do here.";

/** An experiment takes out lines, and leaves the ids of calls. Before the first call, only the prompt tells rounds apart. */
function placeOf(request: JsonObject): string {
  const messages = objects(request.messages).filter(({ role }) => role !== "system");
  const blocks = messages.flatMap(({ content }) => objects(content));
  const call = blocks.findLast(({ type }) => type === "tool_use");
  const answers = messages.filter(({ role }) => role === "assistant").length;
  return `${answers} ${text(call?.id) ?? text(blocks.at(-1)?.text)}`;
}

/** What the script names, and each command that the model ran after it was given that command as code. */
function reasonsFor({ because, message }: Cue, body: string): string[] {
  const commands = message.content.flatMap(
    (block) => (block.type === "tool_use" && text(object(block.input).command)) || [],
  );
  const reasons = [because ?? [], commands.map((command) => `\`${command}\``)].flat();
  return reasons.map((reason) => JSON.stringify(reason).slice(1, -1)).filter((reason) => body.includes(reason));
}

export class Recall {
  private readonly rounds = new Map<string, { message: ModelMessage; reasons: string[] }>();

  keep(body: string, cue: Cue): void {
    this.rounds.set(placeOf(object(parseJson(body))), { message: cue.message, reasons: reasonsFor(cue, body) });
  }

  answer(body: string): ModelMessage | undefined {
    const own = this.rounds.get(placeOf(object(parseJson(body))));
    if (own?.reasons.every((reason) => body.includes(reason))) return own.message;
    const [like] = own ? [own] : this.rounds.values();
    return like && { ...like.message, content: [{ type: "text", text: AT_A_LOSS }], stop_reason: "end_turn" };
  }
}
