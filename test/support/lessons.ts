// Sessions made of tool calls, for what a project has written down.

import { say, use } from "./model";
import { Transcript } from "./transcript";

export const write = (name, content) => (project) => ["Write", { file_path: `${project}/${name}`, content }];
export const edit =
  (name, old_string, new_string, result = {}) =>
  (project) => ["Edit", { file_path: `${project}/${name}`, old_string, new_string }, "ok", result];
export const read =
  (name, content, fields = {}) =>
  (project) => [
    "Read",
    { file_path: `${project}/${name}`, ...fields },
    content
      .split("\n")
      .map((line, index) => `${index + 1}\t${line}`)
      .join("\n"),
  ];
export const bash =
  (command, output = "ok", result = {}) =>
  () => ["Bash", { command }, output, result];

/** A round for each call, with ids made of the session's. */
export function worked(calls, { id = "session-a", project = "/work/shop" } = {}) {
  const transcript = new Transcript(id, { cwd: project }).prompt("Fix it");
  for (const [index, call] of calls.entries()) {
    const [tool, input, output = "ok", result = {}] = call(project);
    const name = `${id}-${index + 1}`;
    transcript.response(index + 1, [use(tool, input, name)], { requestId: `req_${name}` }).result(name, output, result);
  }
  return transcript.response(calls.length + 1, [say("Stopping here.")], { requestId: `req_${id}-end` });
}
