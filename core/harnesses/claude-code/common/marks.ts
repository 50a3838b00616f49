import type { Claim } from "../../../model/claims";
import { compactionStart } from "../../../model/decisions";
import type { Mark } from "../../../model/rounds";
import { formatTokens } from "../../../util/format";
import { number, text } from "../../../util/json";
import { spilledTo } from "./results";

export function compactionMark(trigger: unknown, tokensBefore: unknown, tokensAfter: unknown): Mark {
  const [before, after] = [number(tokensBefore), number(tokensAfter)];
  const how = { auto: " automatically", manual: " on request" }[text(trigger) ?? ""] ?? "";
  const from =
    before === undefined
      ? ""
      : ` from ${formatTokens(before)}${after === undefined ? "" : ` to ${formatTokens(after)}`} tokens`;
  return { kind: "compaction", text: `Compacted${how}${from}`, start: compactionStart(trigger) };
}

const ESCAPES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** All that a person's `!` command printed. */
export function shellMarks(logged: string): Claim[] {
  return (["stdout", "stderr"] as const).flatMap((kind): Claim[] => {
    const [start, end] = [logged.indexOf(`<bash-${kind}>`), logged.lastIndexOf(`</bash-${kind}>`)];
    const printed =
      start < 0 ? "" : logged.slice(start + `<bash-${kind}>`.length, end < start ? undefined : end).trimEnd();
    // Current versions escape it, which leaves no angle bracket.
    const plain = /[<>]/.test(printed) ? printed : printed.replace(/&(lt|gt|amp);/g, (code) => ESCAPES[code] ?? code);
    return plain ? [{ type: "mark", mark: { kind, text: plain }, spilledTo: spilledTo(plain) }] : [];
  });
}
