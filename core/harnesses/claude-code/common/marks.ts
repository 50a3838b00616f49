import { compactionStart, type Mark } from "../../../model/vocabulary";
import { formatTokens } from "../../../util/format";
import { number, text } from "../../../util/json";

export function compactionMark(trigger: unknown, tokensBefore: unknown, tokensAfter: unknown): Mark {
  const [before, after] = [number(tokensBefore), number(tokensAfter)];
  const how = { auto: " automatically", manual: " on request" }[text(trigger) ?? ""] ?? "";
  const from =
    before === undefined
      ? ""
      : ` from ${formatTokens(before)}${after === undefined ? "" : ` to ${formatTokens(after)}`} tokens`;
  return { kind: "compaction", text: `Compacted${how}${from}`, start: compactionStart(trigger) };
}
