// The ways by which text leaves Reins. Each runs the built command, and gives all that came out.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { recordingServer } from "../support/http";
import { REINS, Sandbox } from "../support/sandbox";
import { unpacked } from "../support/secrets";
import { plant, SESSION, shows } from "./plant";

const exported = (name) => async (sandbox) => {
  await sandbox.json("export", SESSION, "--out", join(sandbox.root, name));
  return unpacked(readFileSync(join(sandbox.root, name)), name);
};

const sent =
  (...flags) =>
  async (sandbox) => {
    const backend = await recordingServer();
    try {
      await sandbox.json("export", SESSION, "--otlp", backend.url, "--protocol", "http/json", ...flags);
      return backend.requests.map(({ body }) => body).join("\n");
    } finally {
      backend.close();
    }
  };

const scanned = (format) => async (sandbox) => {
  const { code, stdout, stderr } = await sandbox.reins(["gc", "--all", "--fail-on", "never", "--format", format]);
  if (code !== 0) throw new Error(`reins gc exited with ${code}: ${stderr}`);
  return stdout + stderr;
};

async function answers({ project: cwd, env }) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [REINS, "mcp"], cwd, env }));
  const calls = [
    ...["sessions", "summary", "replay", "context", "gc"].map((name) => [name, {}]),
    ...["decisions", "alerts"].map((name) => [name, { all: true }]),
    ...["user", "model", "tool_result"].map((source) => ["context", { source }]),
    ["why", { text: "Exit code 1" }],
  ];
  const texts = [];
  try {
    for (const [name, input] of calls) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(`The tool ${name} failed: ${content[0].text}`);
      texts.push(content[0].text);
      const cursor = content[0].text.match(/cursor:? "([^"]+)"/)?.[1];
      if (cursor) calls.push([name, { ...input, cursor }]);
    }
  } finally {
    await client.close();
  }
  return texts.join("\n");
}

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
}

/** What is printed, and the lines that are added to any file of the project or the home. */
async function lessons(sandbox) {
  const lines = () => [sandbox.project, sandbox.home].flatMap(filesIn).flatMap((text) => text.split("\n"));
  const before = new Set(lines());
  const printed = [];
  for (const { id } of await sandbox.json("alerts", "--all"))
    for (const form of ["pitfall", "memory"]) {
      const { code, stdout, stderr } = await sandbox.reins(["learn", id, "--as", form, "--yes"]);
      // A later alert may give the same lesson.
      if (code !== 0 && printed.length === 0) throw new Error(`reins learn exited with ${code}: ${stderr}`);
      printed.push(stdout, stderr);
    }
  return [...printed, ...lines().filter((line) => !before.has(line))].join("\n");
}

/** Lessons come last, as they change the project. */
export const WAYS = {
  page: exported("session.html"),
  report: exported("session.md"),
  bundle: exported("session.reins"),
  otlp: sent(),
  "otlp-content": sent("--content"),
  ...Object.fromEntries(["text", "json", "markdown", "sarif"].map((format) => [`gc-${format}`, scanned(format)])),
  mcp: answers,
  lessons,
};

const PLACEHOLDER = /\[masked\\?]|MASKED_SECRET_|\b9999000\d\b/;

/**
 * For each way, `leaked`, `masked` or `absent`. A form has a store of its own, so no other form gives its secret away,
 * and a placeholder shows that its text came that far.
 */
export async function tryForm(form, ways = Object.keys(WAYS)) {
  const sandbox = new Sandbox();
  try {
    await plant(sandbox, form);
    const results = {};
    for (const [way, run] of Object.entries(WAYS).filter(([way]) => ways.includes(way))) {
      const output = await run(sandbox);
      results[way] = shows(output, form) ? "leaked" : PLACEHOLDER.test(output) ? "masked" : "absent";
    }
    return results;
  } finally {
    await sandbox.dispose();
  }
}
