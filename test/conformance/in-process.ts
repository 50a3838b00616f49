// The commands' own code, run in this process: starting one takes far longer than a reading does.

import { isDeepStrictEqual } from "node:util";
import { printContext } from "../../cli/commands/context";
import { printSessions } from "../../cli/commands/sessions";
import { printSession } from "../../cli/commands/show";
import { printWhy } from "../../cli/commands/why";
import { doOutstanding } from "../../cli/input/catch-up";
import { reinsHome } from "../../collector/system/home";
import { parseQuery } from "../../core/analysis/why/query";
import { openStore } from "../../db/store/open";

function caughtUp(search = false) {
  const store = openStore(reinsHome());
  doOutstanding(store, search);
  return store;
}

/** One connection for each sandbox keeps what it has read. It is opened once all the evidence is in. */
const stores = new WeakMap();
const storeOf = (sandbox) => stores.get(sandbox) ?? stores.set(sandbox, caughtUp()).get(sandbox);

const COMMANDS = {
  context: ([id], options, sandbox) => printContext(storeOf(sandbox), id, options),
  sessions: (_words, options) => printSessions(caughtUp(), options),
  show: ([id], options, sandbox) => printSession(storeOf(sandbox), id, options),
  why: (words, options) => printWhy(caughtUp(true), parseQuery(words.join(" ")), options),
};

/** Gives what the command prints. They are all synchronous, so nothing else meets the borrowed environment or output. */
export function printed(sandbox, [name, ...words], options) {
  const [env, out, err] = [{ ...process.env }, [], []];
  const [writeOut, writeErr] = [process.stdout.write, process.stderr.write];
  // Assigning to process.env itself would not reach os.homedir().
  const become = (variables) => {
    for (const key of Object.keys(process.env)) delete process.env[key];
    Object.assign(process.env, variables);
  };
  become(sandbox.env);
  process.stdout.write = (chunk) => out.push(Buffer.from(chunk));
  process.stderr.write = (chunk) => err.push(chunk);
  try {
    COMMANDS[name](words, options, sandbox);
    if (process.exitCode) throw new Error(`reins ${name} ${words.join(" ")} failed: ${err.join("")}`);
    return Buffer.concat(out);
  } finally {
    process.exitCode = undefined;
    [process.stdout.write, process.stderr.write] = [writeOut, writeErr];
    become(env);
  }
}

export function json(sandbox, ...args) {
  return JSON.parse(printed(sandbox, args, { json: true }));
}

/** Holds a sample against the built command. */
export async function checkCommand(sandbox, args, tally) {
  if (!isDeepStrictEqual(await sandbox.json(...args), json(sandbox, ...args)))
    tally.faults.push(`reins ${args.join(" ")} prints something else than its code does in this process`);
}
