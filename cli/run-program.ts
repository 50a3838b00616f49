// The program with no other command than `reins run`. Its agent waits while this loads, so it is bundled alone.

import type { LastingServer } from "../collector/run/lasting-server";
import { run } from "./commands/run";
import { execute } from "./execute";
import { addRunCommand } from "./options/run";

export const runProgram = (server: LastingServer, descriptors: number[]): Promise<void> =>
  execute((program) => addRunCommand(program).action((command, options) => run(command, options, server, descriptors)));
