// Reads the captures of the real client, each a folder with every channel's traffic and what truly happened.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

export function lines(path) {
  return existsSync(path)
    ? readFileSync(path, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [];
}

/** Telemetry points to body files where the client wrote them. They are unpacked, and the pointers moved. */
function exportsOf(folder, bodyFolder) {
  const archive = join(folder, "otel-bodies.tar.xz");
  mkdirSync(bodyFolder, { recursive: true });
  if (existsSync(archive)) execFileSync("tar", ["-xJf", archive, "-C", bodyFolder, "--strip-components=1"]);
  const moved = (json) =>
    json.replace(/"[^"]*\/otel-bodies\/(?=[\w.-]+")/g, JSON.stringify(`${bodyFolder}/`).slice(0, -1));
  return ["logs", "traces", "metrics"].flatMap((signal) =>
    lines(join(folder, `otlp-${signal}.jsonl`)).map(({ ts, path, body, body_base64 }) => ({
      at: ts,
      path,
      headers: { "content-type": body_base64 ? "application/x-protobuf" : "application/json" },
      body: body_base64
        ? Buffer.from(body_base64, "base64")
        : moved(typeof body === "string" ? body : JSON.stringify(body)),
    })),
  );
}

export function loadCapture(folder, bodyFolder) {
  const transcripts = join(folder, "transcript");
  return {
    name: basename(folder),
    truth: JSON.parse(readFileSync(join(folder, "truth.json"), "utf8")),
    wire: lines(join(folder, "api.jsonl")).map((exchange) => ({ ...exchange, at: exchange.t0 })),
    stream: lines(join(folder, "stream.jsonl")),
    otel: exportsOf(folder, bodyFolder),
    hooks: lines(join(folder, "hooks.jsonl")).map(({ ts, payload }) => ({ at: ts, payload })),
    transcript: existsSync(transcripts) ? [{ at: Number.POSITIVE_INFINITY, path: transcripts }] : [],
  };
}

/** Claude Code's captures, each named SET/SCENARIO. There is a set for each version that was captured. */
export function captureNames(root) {
  return readdirSync(root)
    .filter((set) => set.startsWith("claude-code"))
    .flatMap((set) => readdirSync(join(root, set)).map((scenario) => `${set}/${scenario}`))
    .filter((name) => existsSync(join(root, name, "truth.json")));
}

export function sessionOf({ request }) {
  return Object.entries(request.headers).find(([name]) => name.toLowerCase() === "x-claude-code-session-id")?.[1];
}
