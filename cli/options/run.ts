import type { Command } from "commander";
import { each } from "./values";

export function addRunCommand(program: Command): Command {
  return program
    .command("run")
    .description("run an agent and record it, as in: reins run -- claude")
    .argument("<command...>")
    .option(
      "--upstream <[name=]url>",
      "send the requests through the proxy to this address, or to a provider by name: anthropic, openai or deepseek",
      each,
    )
    .option("--no-proxy", "let requests go straight to the provider, and record them from telemetry")
    .option("--guard", "tell the agent, once for each loop, that it is looping")
    .passThroughOptions();
}
