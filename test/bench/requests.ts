// A proxied session whose every request repeats the one before, with one more file read.

import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { say, use } from "../support/model";
import { shuffled } from "../support/random";
import { DUMMY_KEY, ROOT } from "../support/sandbox";
import { copyOfLine, realTranscripts } from "./corpus";

const [FIRST_CHARS, CHARS_A_ROUND] = [100_000, 2850];

/** Gives stretches of these texts, none of them twice. */
function stretchesOf(texts) {
  const all = [...new Set(texts)].join("\n");
  let taken = 0;
  return (length) => {
    taken += length;
    if (taken > all.length) throw new Error("There is too little text.");
    return all.slice(taken - length, taken).toWellFormed();
  };
}

export function realText() {
  return stretchesOf(
    realTranscripts().flatMap(({ lines }) =>
      lines.flatMap((line) => {
        const content =
          line.includes('"tool_result"') && JSON.parse(copyOfLine(line, 1)).message?.content?.[0]?.content;
        return typeof content === "string" ? content : [];
      }),
    ),
  );
}

/** Next.js' modules, which are not minified. Their order is shuffled, as neighbours are alike. */
export function sourceCode() {
  const folder = join(ROOT, "node_modules", "next", "dist", "esm");
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".js"));
  return stretchesOf(shuffled(names.sort(), 1).map((name) => readFileSync(join(folder, name), "utf8")));
}

/** From 100 KB, they grow by 1 MB in 300 rounds. */
export function* requestBodies(rounds, text = realText(), name = "") {
  const system = text(FIRST_CHARS);
  const messages = [{ role: "user", content: [say(`Begin ${name}`)] }];
  for (let round = 0; round < rounds; round++) {
    const id = `toolu_${name}${round}`;
    const result = { type: "tool_result", tool_use_id: id, content: text(CHARS_A_ROUND) };
    messages.push({ role: "assistant", content: [use("Read", { file_path: `/src/${round}.ts` }, id)] });
    const marked = { role: "user", content: [{ ...result, cache_control: { type: "ephemeral" } }] };
    const body = {
      model: "claude-sonnet-4-5",
      messages: [...messages, marked],
      system,
      tools: [{ name: "Read" }],
      stream: true,
    };
    yield Buffer.from(JSON.stringify(body));
    messages.push({ role: "user", content: [result] });
  }
}

/** As many as a real client sends, of which some differ each time. */
function headersOf(session) {
  const platform = {
    Arch: "arm64",
    Lang: "js",
    OS: "MacOS",
    "Package-Version": "0.128.0",
    "Retry-Count": "0",
    Runtime: "node",
    Timeout: "600",
  };
  return {
    "Content-Type": "application/json",
    "User-Agent": "claude-cli/2.1.358 (external, cli)",
    "X-Claude-Code-Session-Id": session,
    ...Object.fromEntries(Object.entries(platform).map(([name, value]) => [`X-Stainless-${name}`, value])),
    "anthropic-beta":
      "claude-code-20250219,interleaved-thinking-2025-05-14,advanced-tool-use-2025-11-20,effort-2025-11-24",
    "anthropic-version": "2023-06-01",
    traceparent: `00-${"5".repeat(32)}-${randomBytes(8).toString("hex")}-01`,
    "x-api-key": DUMMY_KEY,
    "x-client-request-id": randomUUID(),
  };
}

export async function timeToFirstByte(url, body, agent, session = "bench") {
  const start = performance.now();
  const sent = request(`${url}/v1/messages`, {
    method: "POST",
    agent,
    headers: headersOf(session),
  });
  const [response] = await once(sent.end(body), "response");
  const ended = once(response, "end");
  await once(response, "data");
  const elapsed = performance.now() - start;
  await ended;
  return elapsed;
}
