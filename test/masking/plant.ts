// Puts a text into a project's sessions and harness, in all the places from which Reins quotes.

import { utimesSync } from "node:fs";
import { unescaped } from "../../core/util/secrets/needles";
import { say, use } from "../support/model";
import { uuid } from "../support/secrets";
import { Transcript } from "../support/transcript";

export const SESSION = uuid("planted");
const TRIES = 5;
const HOUR_MS = 3_600_000;

/** It is the prompt, a command that keeps failing, its error, a refused command, a file that is written, and the answer. */
function transcriptWith(text, cwd) {
  const log = new Transcript(SESSION, { cwd }, Date.now() - HOUR_MS).prompt(text);
  log.response(1, [use("Write", { file_path: `${cwd}/notes.txt`, content: text })]).result("toolu_1_0", "Written.");
  for (let round = 2; round < 2 + TRIES; round++)
    log
      .response(round, [use("Bash", { command: text })])
      .result(`toolu_${round}_0`, `Exit code 1\n${text}`, { isError: true });
  const denial = `Permission to use Bash with command ${text} has been denied.`;
  log.response(2 + TRIES, [use("Bash", { command: text }, "denied")]).result("denied", denial, { isError: true });
  return log.response(3 + TRIES, [say(text)]);
}

/** Each has a fault that makes `gc` quote it. */
function writeHarness(sandbox, { text, secret }) {
  // A dead path on the secret's line would change the form, so the file also has it unchanged.
  const lines = text.split("\n").map((line) => (line.includes(secret) ? `${line} See \`src/gone.ts\`.` : line));
  sandbox.write("shop/src/index.ts", "");
  sandbox.write("shop/CLAUDE.md", `# Shop\n\n${text}\n\n# Shop\n\n${lines.join("\n")}\n`);
  const settings = sandbox.write("shop/.claude/settings.json", {
    permissions: { allow: [`Bash(${text})`], deny: [`Bash(${text})`] },
    hooks: { Stop: [{ hooks: [{ type: "command", command: `./gone.sh\n${text}` }] }] },
  });
  // Only rules that are older than a session are taken to have decided in it.
  const before = new Date(Date.now() - 2 * HOUR_MS);
  utimesSync(settings, before, before);
}

export async function plant(sandbox, form) {
  writeHarness(sandbox, form);
  await sandbox.json("import", sandbox.write("planted.jsonl", String(transcriptWith(form.text, sandbox.project))));
}

/** As it would be in JSON, Markdown, a pattern or a wrapped line. */
const plain = (text) => unescaped(text).replace(/[\\\s]/g, "");

/** Half of a secret counts, from 8 to 16 characters of it, unless the text around it has those too. */
export function shows(output, { text, secret }) {
  const [own, around, given] = [secret.replace(/-----[A-Z ]+-----/g, ""), text.replaceAll(secret, "\0"), output].map(
    plain,
  );
  const length = Math.min(own.length, 16, Math.max(8, Math.ceil(own.length / 2)));
  const parts = Array.from({ length: own.length - length + 1 }, (_, start) => own.slice(start, start + length));
  return parts.some((part) => given.includes(part) && (part === own || !around.includes(part)));
}
