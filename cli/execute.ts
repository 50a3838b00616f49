import { Command, CommanderError } from "commander";
import { removeEndedRuns } from "../collector/run/folder";
import { reinsHome } from "../collector/system/home";
import { forgetEndedServers } from "../collector/system/running-server";
import { explainFault } from "../db/store/disk";
import { description, version } from "../package.json";
import { tell, UsageError } from "./output/terminal";

/** Does what the command line asks, and sets the exit code. */
export async function execute(addCommands: (program: Command) => void): Promise<void> {
  const program = new Command("reins")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("(see reins --help)")
    .exitOverride();

  addCommands(program);

  // A reader such as `head` closes the pipe once it has seen enough.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  process.stderr.on("error", () => undefined);

  for (const tidy of [removeEndedRuns, forgetEndedServers]) {
    try {
      await tidy(reinsHome());
    } catch {
      // What cannot be removed now is tried again by the next command.
    }
  }

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      tell(explainFault(reinsHome(), error));
      process.exitCode = error instanceof UsageError ? 2 : 1;
    }
  }
}
