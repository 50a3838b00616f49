import type { Command } from "commander";
import { each, withBackendOptions } from "./values";

export function addKeepingCommands(program: Command): void {
  withBackendOptions(
    program
      .command("export")
      .description("send a session to a tracing backend")
      .argument("<session>", "its id, or the start of it")
      .requiredOption("--otlp <url>", "the backend's OTLP/HTTP address")
      .option("--json", "print the traces' ids as JSON")
      .action(async (session, options) => (await import("../export")).exportSession(session, options)),
  );

  program
    .command("prune")
    .description("erase sessions, and free their space")
    .option("--older-than <age>", "those last active longer ago, such as 12h, 30d, 8w or 1y")
    .option("--max-size <size>", "the oldest, until the database is within a size such as 500MB or 2GB")
    .option("--project <path>", "only those in this folder or below it; may be given again", each)
    .option("--session <id>", "only this one; may be given again", each)
    .option("--dry-run", "list them, and erase nothing")
    .option("-y, --yes", "erase without asking")
    .option("--json", "print JSON")
    .action(async (options) => (await import("../prune")).prune(options));
}
