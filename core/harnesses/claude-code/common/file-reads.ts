import { object } from "../../../util/json";

const NUMBERED_LINE = /^ {0,6}(\d+)[\t→]/;
/** With no limit of its own, a read stops here. */
const MAX_LINES = 2000;

/** The text of a file in a Read's result, which numbers its lines and may have reminders around them. */
export function fileShown(input: unknown, result: string): { text: string; isWhole: boolean } | undefined {
  const lines = result.split("\n").filter((line) => NUMBERED_LINE.test(line));
  const first = lines[0]?.match(NUMBERED_LINE)?.[1];
  if (first === undefined) return undefined;
  const wasCut = result.includes("PARTIAL view");
  return {
    text: lines.map((line) => line.replace(NUMBERED_LINE, "")).join("\n"),
    isWhole: first === "1" && !wasCut && lines.length < Number(object(input).limit ?? MAX_LINES),
  };
}
