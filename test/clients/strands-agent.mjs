// A Strands agent with a reminder that lasts one request, an intervention, and another agent as a tool.

import { Agent, InterventionActions, InterventionHandler, tool } from "@strands-agents/sdk";
import { OpenAIModel } from "@strands-agents/sdk/models/openai";
import { setupTracer } from "@strands-agents/sdk/telemetry";
import { ContextInjector } from "@strands-agents/sdk/vended-plugins/context-injector";
import { z } from "zod";

const provider = setupTracer({ exporters: { otlp: true } });
const model = new OpenAIModel({ modelId: "gpt-5" });

class Guard extends InterventionHandler {
  name = "guard";
  beforeToolCall({ toolUse: { input } }) {
    if (input.command?.includes("secrets")) return InterventionActions.deny("Secrets stay closed.");
    return input.command?.includes("push") ? InterventionActions.guide("Test first.") : InterventionActions.proceed();
  }
}

const shell = tool({
  name: "shell",
  description: "Runs a command",
  inputSchema: z.object({ command: z.string() }),
  callback: ({ command }) => `Output of ${command}`,
});
const reviewer = new Agent({ model, name: "reviewer", description: "Reviews code", printer: false });
const reminder = `<system-reminder>
<environment>
Working directory: ${process.cwd()}
</environment>
<AGENTS.md>
# Shop
Count in whole cents.
</AGENTS.md>
</system-reminder>`;

const agent = new Agent({
  model,
  systemPrompt: "You keep a shop.",
  tools: [shell, reviewer.asTool()],
  interventions: [new Guard()],
  plugins: [new ContextInjector({ trigger: "userTurn", renderContent: async () => reminder })],
  printer: false,
});
for (const prompt of process.argv.slice(2)) await agent.invoke(prompt);
await provider.shutdown();
