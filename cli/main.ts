#!/usr/bin/env node

// Each command is loaded only when it is run, so that `reins run` starts its agent without waiting for the rest.

import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { DEFAULT_PORTS } from "../collector/running-server";
import { SEVERITIES, STANDARD_DAYS } from "../core/health/vocabulary";
import { FORMS } from "../core/lessons/learn/lesson";
import { DEFAULT_SAMPLES } from "../core/prove/vocabulary";
import { errorMessage } from "../core/text";
import { description, version } from "../package.json";
import { SHELLS } from "./shells";
import { tell, UsageError } from "./terminal";

function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(value);
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(value);
}

const each = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function withBackendOptions(command: Command): Command {
  return command
    .option("--content", "also send prompts, answers, and tools' input and output")
    .option("--header <name=value>", "a header for the backend; may be given again", (pair, pairs: string[] = []) => [
      ...pairs,
      pair,
    ])
    .addOption(
      new Option("--protocol <name>", "the encoding (default: http/protobuf)").choices(["http/protobuf", "http/json"]),
    );
}

const program = new Command("reins")
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError("(see reins --help)")
  .exitOverride();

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
    (value: string, earlier: string[] = []) => [...earlier, value],
  )
  .option("--otel-bodies <folder...>", "folders from which to read the raw bodies that telemetry points to")
  .option("--forward <url>", "send each new turn to this OTLP/HTTP backend")
  .option("--no-watch", "do not read the agents' transcripts and session logs")
  .option("--no-open", "do not open a browser")
  .option("--json", "once ready, print the URLs as one line of JSON")
  .allowExcessArguments()
  .action(async (options, { args }) => {
    if (args[0]) throw new UsageError(`There is no command "${args[0]}". See reins --help.`);
    await (await import("./serve")).serve(options);
  });
withBackendOptions(serve);

program
  .command("run")
  .description("run an agent with every channel on, as in: reins run -- claude")
  .argument("<command...>")
  .option("--no-proxy", "let requests go straight to the provider, and record them from telemetry")
  .option("--guard", "tell the agent, once for each loop, that it is looping")
  .passThroughOptions()
  .action(async (command, options) => (await import("./run")).run(command, options));

program
  .command("env")
  .description("print the set-up for an IDE or an Agent SDK program")
  .addOption(
    new Option("--shell <name>", "the syntax to print")
      .choices(Object.keys(SHELLS))
      .default(process.platform === "win32" ? "powershell" : "sh"),
  )
  .option("--json", "print it as Claude Code settings: {env, hooks}")
  .action(async (options) => (await import("./env")).env(options));

program
  .command("doctor")
  .description("say which channels arrive, and what to do about those that do not")
  .option("--json", "print JSON")
  .action(async (options) => (await import("./doctor")).doctor(options));

program
  .command("import")
  .description("read transcripts, session logs or stream-json output")
  .argument("<path...>")
  .option("--json", "print the counts as JSON")
  .action(async (paths, options) => (await import("./import")).importTranscripts(paths, options));

program
  .command("sessions")
  .description("list sessions, the latest first")
  .option("--all", "list all of them, not only the latest")
  .option("--json", "print all of them as JSON")
  .action(async (options) => (await import("./sessions")).sessions(options));

program
  .command("show")
  .description("replay a session as text")
  .argument("<session>", "its id, or the start of it")
  .option("--json", "print JSON")
  .action(async (session, options) => (await import("./show")).show(session, options));

program
  .command("compare")
  .description("say what differed between two sessions, and where their actions part")
  .argument("<a>", "a session's id, or the start of it")
  .argument("<b>", "another's")
  .option("--json", "print JSON")
  .action(async (a, b, options) => (await import("./compare")).compare(a, b, options));

program
  .command("context")
  .description("print what the model saw in a round")
  .argument("<round>", "its id, or the start of it")
  .addOption(new Option("--raw", "print the request's exact bytes").conflicts("json"))
  .option("--json", "print JSON")
  .action(async (round, options) => (await import("./context")).context(round, options));

program
  .command("why")
  .description("say where a text came from, or why it was not sent")
  .argument("<text...>", "plain text; put -- before it if it starts with a dash")
  .showHelpAfterError("(to look for text that starts with a dash, put -- before it)")
  .option("--session <id>", "search this session only")
  .option("--all", "show every hit in every session")
  .option("--json", "print every hit as JSON")
  .action(async (words, options) => (await import("./why")).why(words, options));

program
  .command("prove")
  .description("send a round's request again, with and without some lines, and count what the model does")
  .argument("<round>", "its id, or the start of it")
  .option("--expect <regex>", "what to count, in a response's text or tool calls")
  .option("--without <text>", "leave out the lines that hold this (default: search for the lines that matter)", each)
  .option("--without-source <path>", "leave out all that came from this file", each)
  .option("--replace <text>", "put this in their place")
  .option("--samples <number>", "how many responses to take in each arm", wholeNumber, DEFAULT_SAMPLES)
  .option("--max-usd <dollars>", "stop before the cost could pass this", Number)
  .option("--upstream <url>", "where to send the requests (default: your base URL variable, else the provider)")
  .option("-y, --yes", "send them without asking")
  .option("--list", "show the experiments that were run on this round, and send nothing")
  .option("--json", "print JSON, with every response")
  .action(async (round, options) => (await import("./prove")).prove(round, options));

withBackendOptions(
  program
    .command("export")
    .description("send a session to a tracing backend")
    .argument("<session>", "its id, or the start of it")
    .requiredOption("--otlp <url>", "the backend's OTLP/HTTP address")
    .option("--json", "print the traces' ids as JSON")
    .action(async (session, options) => (await import("./export")).exportSession(session, options)),
);

program
  .command("alerts")
  .description("list loops and pitfalls by kind, the latest first")
  .option("--all", "list all of them, with notes and silenced ones")
  .option("--json", "print all of them as JSON")
  .action(async (options) => (await import("./alerts")).alerts(options));

program
  .command("learn")
  .description("turn an alert into a lint rule, a permission rule, a pitfalls entry or a memory")
  .argument("<alert>", "its id, or the start of it")
  .addOption(new Option("--as <form>", "the form of the lesson (default: the first that fits)").choices(FORMS))
  .option("--symptom <text>", "what was seen")
  .option("--cause <text>", "why it happened")
  .option("--right-way <text>", "what to do instead")
  .option("--pattern <text>", "the rule's regex, the permission rule, or the entry's trigger")
  .option("-y, --yes", "write it without asking")
  .option("--json", "print the lesson as JSON; it is written only with --yes")
  .action(async (alert, options) => (await import("./learn")).learn(alert, options));

program
  .command("gc")
  .description("check a project's harness, from its files and from what really ran")
  .argument("[folder]", "the project", ".")
  .addOption(
    new Option("--format <name>", "how to print the report")
      .choices(["text", "json", "markdown", "sarif"])
      .default("text"),
  )
  .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
  .option("--all", "print every finding, and the ignored ones")
  .addOption(
    new Option("--fail-on <severity>", "the least that exits with 1")
      .choices([...SEVERITIES, "never"])
      .default("error"),
  )
  .option("--days <number>", "how far back to look at sessions", wholeNumber, STANDARD_DAYS)
  .option("--fix", "make the mechanical repairs, after showing them")
  .addOption(new Option("--ignore <finding>", "put a finding aside in reins.json, by its id").conflicts("fix"))
  .option("--reason <text>", "why it is ignored")
  .addOption(
    new Option("--install-command [scope]", "add the /gc command to Claude Code")
      .choices(["project", "user"])
      .preset("project")
      .conflicts(["fix", "ignore"]),
  )
  .option("-y, --yes", "write without asking")
  .action(async (folder, options) => (await import("./gc")).gc(folder, options));

program
  .command("eval")
  .description("give each task in evals/cases to an agent, in a copy of the project, and check what it does")
  .usage("[options] [folder] [-- agent command...]")
  .argument("[words...]", "the project, then -- and the agent (default: claude -p --permission-mode acceptEdits)")
  .option("--case <id>", "run only this case; may be given again", (id, ids: string[] = []) => [...ids, id])
  .option("--timeout <seconds>", "how long each case may take", Number, 600)
  .option("--keep", "keep the copies")
  .option("--json", "print JSON")
  .action(async (words, options) => (await import("./eval")).evaluate(words, options));

program
  .command("mcp")
  .description("let an agent read its own record: a read-only MCP server on stdio")
  .option("--project <folder>", "the project (default: the one that the agent works in)")
  .option("--all-projects", "answer from the sessions of every project")
  .action(async (options) => (await import("./mcp")).mcp(options));

const again = (value: string, earlier: string[] = []): string[] => [...earlier, value];
program
  .command("prune")
  .description("erase sessions, and free their space")
  .option("--older-than <age>", "those last active longer ago, such as 12h, 30d, 8w or 1y")
  .option("--max-size <size>", "the oldest, until the database is within a size such as 500MB or 2GB")
  .option("--project <path>", "only those in this folder or below it; may be given again", again)
  .option("--session <id>", "only this one; may be given again", again)
  .option("--dry-run", "list them, and erase nothing")
  .option("-y, --yes", "erase without asking")
  .option("--json", "print JSON")
  .action(async (options) => (await import("./prune")).prune(options));

// A reader such as `head` closes the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
process.stderr.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    tell(errorMessage(error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
