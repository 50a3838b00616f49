// How much of what people, models and tools said in Claude Code's transcripts is masked as secret.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../core/util/json";
import { editJson } from "../../core/util/secrets/json";
import { Masker } from "../../core/util/secrets/masker";
import { unsearchableIn } from "../../core/util/secrets/unsearchable";

const NOT_SAID = /^(?:type|id|tool_use_id|)$/;

export function maskedShare(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
  /** With the text around the first place of each. */
  const values = new Map();
  const start = performance.now();
  let [characters, masked] = [0, 0];
  for (const name of names) {
    const rows = readFileSync(join(folder, name), "utf8").split("\n").map(parseJson).filter(Boolean);
    const masker = new Masker(new Set(rows.map((row: Record<string, string>) => row.sessionId)));
    editJson(rows, masker.survey);
    const count = (text, field) => {
      if (NOT_SAID.test(field) || unsearchableIn(text, field).length > 0) return [];
      characters += text.length;
      for (const { start, end } of masker.mask(text, field)) {
        masked += end - start;
        const value = text.slice(start, end);
        const around = `${text.slice(Math.max(0, start - 60), start)}█${text.slice(end, end + 15)}`;
        if (!values.has(value)) values.set(value, JSON.stringify(around));
      }
      return [];
    };
    editJson(
      rows.map((row: { message?: { content: unknown } }) => row.message?.content),
      count,
      "content",
    );
  }
  return { files: names.length, characters, masked, values, seconds: (performance.now() - start) / 1000 };
}
