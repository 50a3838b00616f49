import { type Command, Option } from "commander";
import { FORMAT_NAMES } from "../../core/sharing/files/vocabulary";
import { each, withBackendOptions } from "./values";

const forFiles = (flags: string, description: string): Option =>
  new Option(flags, description).conflicts(["otlp", "content", "header", "protocol"]);

export function addKeepingCommands(program: Command): void {
  withBackendOptions(
    program
      .command("export")
      .description("write a session to a file, with its secrets masked, or send it to a tracing backend")
      .argument("<session>", "its id, or the start of it")
      .addOption(
        forFiles("-o, --out <file>", "a page (.html), a report (.md), the traffic (.har) or a bundle (.reins)"),
      )
      .addOption(forFiles("--format <name>", "the format, whatever the extension").choices(FORMAT_NAMES))
      .addOption(forFiles("--no-mask", "keep secrets, addresses, ids, the home folder and images"))
      .addOption(forFiles("--hide <text>", "also mask this text, such as a name; may be given again").argParser(each))
      .addOption(forFiles("--force", "replace the file if there is one"))
      .addOption(forFiles("--dry-run", "say what would be masked, and write nothing"))
      .option("--json", "print JSON")
      .option("--otlp <url>", "a backend's OTLP/HTTP address")
      .action(async (session, options) =>
        options.otlp === undefined
          ? (await import("../commands/export-file")).exportFile(session, options)
          : (await import("../commands/export")).exportSession(session, options),
      ),
  );

  program
    .command("prune")
    .description("erase sessions, and free their space")
    .option("--older-than <age>", "those last active longer ago, such as 12h, 30d, 8w or 1y")
    .option("--max-size <size>", "the oldest, until the database is within a size such as 500MB or 2GB")
    .option("--project <path>", "only those in this folder, below it or in its worktrees; may be given again", each)
    .option("--session <id>", "only this one; may be given again", each)
    .option("--dry-run", "list them, and erase nothing")
    .option("-y, --yes", "erase without asking")
    .option("--json", "print JSON")
    .action(async (options) => (await import("../commands/prune")).prune(options));
}
