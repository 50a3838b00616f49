// Large inputs, made of copies of public transcripts. Each copy has its own ids, dates and wording.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../support/sandbox";

const SOURCE = join(process.env.REINS_BENCH_DATA ?? join(ROOT, "..", "shared"), "real", "claude", "projects");
const ID = /\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b(?:req|msg|toolu)_\w{12,}|(?<=agent-|"agentId":")[0-9a-f]{6,}/g;
/** The start of a text is kept, as that is where the client puts its markers. */
const [KEPT_CHARS, WORDS_APART] = [48, 12];
const HOUR_MS = 3_600_000;

function freshIds(text, copy) {
  return text.replace(ID, (id) => {
    const hash = createHash("md5").update(`${copy}${id}`).digest("hex");
    let used = 0;
    const [prefix = ""] = id.match(/^[a-z]+_/) ?? [];
    return prefix + id.slice(prefix.length).replace(/[^-]/g, () => hash[used++ % hash.length]);
  });
}

function varied(text, copy) {
  if (text.length <= KEPT_CHARS || !/\s/.test(text)) return text;
  let words = copy;
  const tag = () => ` ${(copy * 7919 + words).toString(36)}x `;
  const rest = text.slice(KEPT_CHARS).replace(/(?<=\w) (?=\w)/g, () => (words++ % WORDS_APART === 0 ? tag() : " "));
  // The client's own notes are JSON, and would otherwise pass for a person's prompts.
  return `${text.slice(0, KEPT_CHARS)}${rest}${/^\{.*\}$/s.test(text) ? "" : ` c${copy}`}`;
}

export function copyOfLine(line, copy) {
  return JSON.stringify(JSON.parse(freshIds(line, copy)), (key, value) => {
    if (key === "timestamp" && Date.parse(value)) return new Date(Date.parse(value) - copy * HOUR_MS).toISOString();
    return typeof value === "string" && !/cwd|path/i.test(key) ? varied(value, copy) : value;
  });
}

export function realTranscripts(source = SOURCE) {
  if (!existsSync(source))
    throw new Error(`${source} is missing. Name the folder that has real/claude in REINS_BENCH_DATA.`);
  return readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => ({ name, lines: readFileSync(join(source, name), "utf8").split("\n").filter(Boolean) }));
}

/** Writes one copy of a transcript, a day older than today or more. Returns its size. */
export function writeCopy(folder, { name, lines }, copy, project = copy) {
  const path = join(folder, freshIds(name, copy).replace(/^[^/\\]+/, `$&-${project}`));
  const bytes = Buffer.from(lines.map((line) => `${copyOfLine(line, copy)}\n`).join(""));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  const at = new Date(Date.now() - (copy + 24) * HOUR_MS);
  utimesSync(path, at, at);
  return bytes.length;
}

/** Returns the size that it came to. */
export function writeCorpus(folder, bytes) {
  const transcripts = realTranscripts();
  let written = 0;
  for (let copy = 1; written < bytes; copy++)
    for (const transcript of transcripts) written += writeCopy(folder, transcript, copy);
  return written;
}
