import { extentOf } from "../digest";
import type { Claim } from "../facts";
import { baseName } from "../text";

/** Long enough for a refusal's wording, which can follow the command that it quotes. */
const ERROR_HEAD = 400;
const ERROR_TAIL = 200;

export function readResult(call: string, text: string, isError: boolean): Claim[] {
  const spill = text.startsWith("<persisted-output>") ? text.match(/Full output saved to: (.+)/)?.[1] : undefined;
  const isLong = text.length > ERROR_HEAD + ERROR_TAIL;
  const errorHead = isLong ? `${text.slice(0, ERROR_HEAD)} … ${text.slice(-ERROR_TAIL)}` : text;
  return [
    {
      type: "result",
      call,
      isError,
      errorHead: isError ? errorHead : undefined,
      asSent: true,
      extent: extentOf(text.trim()),
      spilledTo: spill && baseName(spill.trim()),
      content: text,
    },
  ];
}
