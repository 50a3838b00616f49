// A graph in which a node of plain code stands between the model and its tools.

import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain";
import * as callbacks from "@langchain/core/callbacks/manager";
import { ToolMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { z } from "zod";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
new LangChainInstrumentation().manuallyInstrument(callbacks);

const shell = tool(({ command }) => `Output of ${command}`, {
  name: "shell",
  description: "Runs a command",
  schema: z.object({ command: z.string() }),
});
const model = new ChatOpenAI({ model: "gpt-4o" }).bindTools([shell]);
const callsIn = ({ messages }) => messages.at(-1).tool_calls ?? [];
const refuseSecrets = (state) => ({
  messages: callsIn(state)
    .filter(({ args }) => args.command?.includes("secrets"))
    .map(({ id }) => new ToolMessage({ tool_call_id: id, content: "Secrets stay closed." })),
});

const graph = new StateGraph(MessagesAnnotation)
  .addNode("think", async ({ messages }) => ({ messages: await model.invoke(messages) }))
  .addNode("guard", refuseSecrets)
  .addNode("tools", new ToolNode([shell]))
  .addEdge(START, "think")
  .addConditionalEdges("think", (state) => (callsIn(state).length > 0 ? "guard" : END))
  .addConditionalEdges("guard", (state) => (callsIn(state).length > 0 ? "tools" : "think"))
  .addEdge("tools", "think")
  .compile({ checkpointer: new MemorySaver() });

for (const content of process.argv.slice(2))
  await graph.invoke({ messages: [{ role: "user", content }] }, { configurable: { thread_id: "order-7" } });
await provider.shutdown();
