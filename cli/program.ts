// Each command is loaded only when it is run.

import { execute } from "./execute";
import { addCommands } from "./options";

await execute(addCommands);
