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
