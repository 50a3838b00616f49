// A proxied session whose every request repeats the one before, with one more file read from public transcripts.

import { once } from "node:events";
import { request } from "node:http";
import { say, use } from "../support/model";
import { copyOfLine, realTranscripts } from "./corpus";

const [FIRST_CHARS, CHARS_A_ROUND] = [100_000, 2850];

/** Gives stretches of real tool output, none of them twice. */
export function realText() {
  const outputs = realTranscripts().flatMap(({ lines }) =>
    lines.flatMap((line) => {
      const content = line.includes('"tool_result"') && JSON.parse(copyOfLine(line, 1)).message?.content?.[0]?.content;
      return typeof content === "string" ? content : [];
    }),
  );
  const all = [...new Set(outputs)].join("\n");
  let taken = 0;
  return (length) => {
    taken += length;
    if (taken > all.length) throw new Error("The transcripts have too little text.");
    return all.slice(taken - length, taken).toWellFormed();
  };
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

export async function timeToFirstByte(url, body, agent, session = "bench") {
  const start = performance.now();
  const sent = request(`${url}/v1/messages`, {
    method: "POST",
    agent,
    headers: { "x-claude-code-session-id": session },
  });
  const [response] = await once(sent.end(body), "response");
  const ended = once(response, "end");
  await once(response, "data");
  const elapsed = performance.now() - start;
  await ended;
  return elapsed;
}
