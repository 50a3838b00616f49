// What the hooks share: the event, and a little state for each session.

import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { json } from "node:stream/consumers";

export const event = await json(process.stdin);

const file = event.tool_input?.file_path;
/** The file that the tool call is about, from the project's folder. */
export const path = file && relative(".", existsSync(file) ? realpathSync(file) : file).replaceAll("\\", "/");

// Hooks of one event run at the same time, so each keeps a file of its own.
const stateFile = (name) => `.claude/state/${event.session_id}.${name}.json`;

export function recall(name) {
  return existsSync(stateFile(name)) ? JSON.parse(readFileSync(stateFile(name), "utf8")) : {};
}

export function remember(name, value) {
  mkdirSync(".claude/state", { recursive: true });
  writeFileSync(stateFile(name), JSON.stringify(value));
}
