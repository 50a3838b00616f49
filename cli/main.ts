#!/usr/bin/env node

import { inheritedDescriptors } from "../collector/run/inherited";
import { LastingServer } from "../collector/run/lasting-server";

if (process.argv[2] === "run") {
  // Before anything else loads, since an import of node:process makes Node open more.
  const descriptors = inheritedDescriptors();
  // The agent waits for both, so the server loads on another core while the command does.
  const server = new LastingServer();
  await (await import("./run-program")).runProgram(server, descriptors).finally(() => server.release());
} else await import("./program");
