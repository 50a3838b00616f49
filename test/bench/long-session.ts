// Sessions of any length, made by joining copies of the public transcripts end to end.

import { copyOfLine, realTranscripts } from "./corpus";

export const [SHORT, LONG] = [20, 2000];
const ROUND_MS = 10_000;

function* mainRows() {
  const transcripts = realTranscripts();
  for (let copy = 1; ; copy++) {
    const seen = new Set();
    for (const { lines } of transcripts)
      for (const line of lines) {
        const row = JSON.parse(copyOfLine(line, copy));
        if (row.uuid && !row.isSidechain && row.type !== "progress" && !seen.has(row.uuid)) yield row;
        seen.add(row.uuid);
      }
  }
}

/** The rows of each round: its response, and all that follows until the next. */
export function realRounds(count, end = Date.parse("2026-03-09T12:00:00Z")) {
  const rounds = [];
  let [response, at] = [undefined, 0];
  for (const row of mainRows()) {
    const isResponse = row.type === "assistant" && row.message.model !== "<synthetic>";
    if (isResponse && row.message.id !== response) {
      if (rounds.length === count) break;
      response = row.message.id;
      at = end - (count - rounds.length) * ROUND_MS;
      rounds.push([]);
    }
    at += 50;
    rounds.at(-1)?.push({ ...row, cwd: "/work/shop", timestamp: new Date(at).toISOString() });
  }
  return rounds;
}

/** The same rounds in two sessions get different request ids, or one would count as a fork of the other. */
export function linesOf(session, rounds) {
  return rounds
    .flat()
    .map((row) => `${JSON.stringify({ ...row, sessionId: session })}\n`)
    .join("")
    .replace(/"(req|msg)_(?=\w{12})/g, `"$1_${session}`);
}
