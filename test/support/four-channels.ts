// One small session as each channel would report it.

import { exchanged, exported, hooked, logged } from "./evidence";
import { modelMessage, say } from "./model";
import { START, Transcript } from "./transcript";

export function fourChannels(id, prompt, { cwd = "/work/shop", round = 1, second = 0 } = {}) {
  const transcript = new Transcript(id, { cwd }, START + second * 1000).prompt(prompt).response(round, [say("Done.")]);
  const own = { "session.id": id };
  return {
    transcript,
    hook: hooked(second + 1, "UserPromptSubmit", { session_id: id, cwd, prompt }),
    otel: exported([second + 1, "user_prompt", { ...own, prompt }], [second + 1, "plugin_loaded", { ...own, prompt }]),
    wire: exchanged(
      second + 1,
      `req_${round}`,
      [{ role: "user", content: prompt }],
      modelMessage(round, [say("Done.")]),
      {
        headers: { "x-claude-code-session-id": id },
      },
    ),
    get all() {
      return [this.otel, this.wire, this.hook, logged(transcript)];
    },
  };
}
