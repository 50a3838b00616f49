// An Agent SDK program as a user would write it: node agent.mjs CLAUDE PROMPT

import { query } from "@anthropic-ai/claude-agent-sdk";

const [pathToClaudeCodeExecutable, prompt] = process.argv.slice(2);
const options = {
  pathToClaudeCodeExecutable,
  settings: process.env.REINS_SETTINGS,
  settingSources: [],
  permissionMode: "default",
  canUseTool: async (_tool, updatedInput) => ({ behavior: "allow", updatedInput }),
};
for await (const message of query({ prompt, options })) if (message.type === "result") console.log(message.result);
