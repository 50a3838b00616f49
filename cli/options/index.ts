import type { Command } from "commander";
import { addImprovingCommands } from "./improving";
import { addKeepingCommands } from "./keeping";
import { addReadingCommands } from "./reading";
import { addRecordingCommands } from "./recording";

export function addCommands(program: Command): void {
  addRecordingCommands(program.commandsGroup("Record:"));
  addReadingCommands(program.commandsGroup("Look:"));
  addImprovingCommands(program.commandsGroup("Improve:"));
  addKeepingCommands(program.commandsGroup("Share and erase:"));
}
