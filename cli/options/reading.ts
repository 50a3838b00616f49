import { type Command, Option } from "commander";
import { NOTABLE, SORTS } from "../../core/views/session-filter";
import { daysOrDay } from "./values";

export function addReadingCommands(program: Command): void {
  program
    .command("sessions")
    .description("list sessions, the latest first")
    .option("--search <words>", "only those with each of these words in their title or prompts")
    .option("--project <folder>", "only those of this project")
    .option("--harness <name>", "only those of this agent, such as claude-code or codex")
    .option("--branch <name>", "only those that ended on this branch")
    .option("--file <path>", "only those that changed a file with this in its name or, with a slash, its path")
    .addOption(new Option("--notable <what>", "only those with this").choices(Object.keys(NOTABLE)))
    .option("--since <period>", "only those active in this period, such as 7d, 2w or 2026-03-09", daysOrDay)
    .addOption(new Option("--sort <column>", "the largest first, or titles from A (default: active)").choices(SORTS))
    .option("--reverse", "turn the order round")
    .option("--all", "list all of them, not only the first 30")
    .option("--json", "print all of them as JSON")
    .action(async (options) => (await import("../commands/sessions")).sessions(options));

  program
    .command("show")
    .description("replay a session as text, or sum it up")
    .argument("<session>", "its id, or the start of it")
    .option("--summary", "say on one screen what it came to: turns, files, commits, checks and time")
    .option("--all", "with --summary, list every row")
    .option("--json", "print JSON")
    .action(async (session, options) => (await import("../commands/show")).show(session, options));

  program
    .command("compare")
    .description("say what differed between two sessions, and where their actions part")
    .argument("<a>", "a session's id, or the start of it")
    .argument("<b>", "another's")
    .option("--json", "print JSON")
    .action(async (a, b, options) => (await import("../commands/compare")).compare(a, b, options));

  program
    .command("context")
    .description("print what the model saw in a round")
    .argument("<round>", "its id, or the start of it")
    .addOption(new Option("--raw", "print the request's exact bytes").conflicts("json"))
    .option("--json", "print JSON")
    .action(async (round, options) => (await import("../commands/context")).context(round, options));

  program
    .command("why")
    .description("say where a text came from, or why it was not sent")
    .argument("<text...>", "plain text; put -- before it if it starts with a dash")
    .showHelpAfterError("(to look for text that starts with a dash, put -- before it)")
    .option("--session <id>", "search this session only")
    .option("--all", "show every hit in every session")
    .option("--json", "print every hit as JSON")
    .action(async (words, options) => (await import("../commands/why")).why(words, options));

  program
    .command("blame")
    .description("name the sessions that wrote a commit, a file or a line")
    .argument("<target>", "a commit, a path, or PATH:LINE; put -- before it if it starts with a dash")
    .option("--json", "print JSON")
    .action(async (target, options) => (await import("../commands/blame")).blame(target, options));

  program
    .command("alerts")
    .description("list loops and pitfalls by kind, the latest first")
    .option("--all", "list all of them, with notes and silenced ones")
    .option("--json", "print all of them as JSON")
    .action(async (options) => (await import("../commands/alerts")).alerts(options));

  program
    .command("mcp")
    .description("let an agent read its own record: a read-only MCP server on stdio")
    .option("--project <folder>", "the project (default: the one that the agent works in)")
    .option("--all-projects", "answer from the sessions of every project")
    .action(async (options) => (await import("../commands/mcp")).mcp(options));
}
