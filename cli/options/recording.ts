import { type Command, Option } from "commander";
import { DEFAULT_PORTS } from "../../collector/system/running-server";
import { SHELLS } from "../output/shells";
import { UsageError } from "../output/terminal";
import { addRunCommand } from "./run";
import { each, port, withBackendOptions } from "./values";

export function addRecordingCommands(program: Command): void {
  const serve = program
    .command("serve", { isDefault: true })
    .description("start the dashboard, the proxy, the receiver and the transcript watcher (the default)")
    .option("--port <port>", "the dashboard's port; 0 picks a free one", port, DEFAULT_PORTS.dashboard)
    .option("--proxy-port <port>", "the proxy's port", port, DEFAULT_PORTS.proxy)
    .option("--otlp-port <port>", `the port for OTLP and hook events (default: ${DEFAULT_PORTS.otlp})`, port)
    .option(
      "--grpc-port <port>",
      `a second port for OTLP/gRPC (default: ${DEFAULT_PORTS.grpc}, unless --otlp-port is given)`,
      port,
    )
    .option(
      "--upstream <[name=]url>",
      "where the proxy sends requests (default: your gateway, else Anthropic's API); with a name, those under /to/NAME",
      each,
    )
    .option("--otel-bodies <folder...>", "folders from which to read the raw bodies that telemetry points to")
    .option("--forward <url>", "send each new turn to this OTLP/HTTP backend")
    .option("--no-watch", "do not read the agents' transcripts and session logs")
    .option("--no-open", "do not open a browser")
    .option("--json", "once ready, print the URLs as one line of JSON")
    .allowExcessArguments()
    .action(async (options, { args }) => {
      if (args[0]) throw new UsageError(`There is no command "${args[0]}". See reins --help.`);
      await (await import("../commands/serve")).serve(options);
    });
  withBackendOptions(serve);

  program
    .command("demo")
    .description("open a dashboard of scripted sessions, apart from your own; it needs no key or network")
    .option("--port <port>", "the dashboard's port; 0 picks a free one", port, 0)
    .option("--no-open", "do not open a browser")
    .option("--json", "once ready, print the dashboard's URL as one line of JSON")
    .action(async (options) => (await import("../commands/demo")).demo(options));

  addRunCommand(program).action(async (command, options) => (await import("../commands/run")).run(command, options));

  program
    .command("env")
    .description("print the set-up for an IDE or an Agent SDK program")
    .addOption(
      new Option("--shell <name>", "the syntax to print")
        .choices(Object.keys(SHELLS))
        .default(process.platform === "win32" ? "powershell" : "sh", "powershell on Windows, else sh"),
    )
    .option("--proxy", "also send requests through the proxy, so that they fail while Reins is not running")
    .option("--json", "print it as Claude Code settings: {env, hooks}")
    .action(async (options) => (await import("../commands/env")).env(options));

  program
    .command("doctor")
    .description("say which channels arrive, and what to do about those that do not")
    .option("--json", "print JSON")
    .action(async (options) => (await import("../commands/doctor")).doctor(options));

  program
    .command("import")
    .description("read transcripts, session logs, stream-json output or bundles")
    .argument("<path...>")
    .option("--project <folder>", "tie their sessions to this clone of their repository")
    .option("--json", "print the counts as JSON")
    .action(async (paths, options) => (await import("../commands/import")).importTranscripts(paths, options));
}
