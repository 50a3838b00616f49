import { type Command, InvalidArgumentError, Option } from "commander";

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(value);
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(value);
}

const MAX_DAYS = 3653;

/** A number of days, or a day as `2026-03-09`. */
export function daysOrDay(value: string): number | string {
  const [, count, unit = ""] = value.trim().match(/^([1-9]\d*) ?([dw]?)$/i) ?? [];
  const days = Number(count) * (unit.toLowerCase() === "w" ? 7 : 1);
  if (days > MAX_DAYS) throw new InvalidArgumentError("A period is at most ten years.");
  if (count) return days;
  if (/^20\d\d-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value)) return value;
  throw new InvalidArgumentError("Give days or weeks, such as 7d or 2w, or the first day, such as 2026-03-09.");
}

export const each = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withBackendOptions(command: Command): Command {
  return command
    .option("--content", "also send the backend prompts, answers, and tools' input and output, with secrets masked")
    .option("--header <name=value>", "a header for the backend; may be given again", each)
    .addOption(
      new Option("--protocol <name>", "the backend's encoding (default: http/protobuf)").choices([
        "http/protobuf",
        "http/json",
      ]),
    );
}
