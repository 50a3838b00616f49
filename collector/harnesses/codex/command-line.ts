import { baseName } from "../../../core/util/text";

export interface CodexCommand {
  /** The words that start the client, such as `npx @openai/codex`. */
  launcher: string[];
  /** The words before and after the place for Reins' overrides, which is behind the user's, as the last one wins. */
  before: string[];
  after: string[];
  /** The values of `-c`. */
  overrides: string[];
  profile?: string;
  /** The value of `--cd`. */
  folder?: string;
  ignoresUserConfig: boolean;
  /** The flag that sends its requests somewhere that the configuration does not show. */
  elsewhere?: string;
}

const CLIENT_NAME = /^codex(\.(exe|cmd|bat|ps1))?$/i;
const CLIENT_PACKAGE = /@openai[\\/]codex(@[^\\/]+|[\\/]bin[\\/]codex\.js)?$/;

/** Each value of an option, with the index of the word after it. */
function valuesOf(options: string[], short: string, long: string): { value: string; end: number }[] {
  return options.flatMap((word, index) => {
    if (word === short || word === long) return { value: options[index + 1] ?? "", end: index + 2 };
    const value = word.match(new RegExp(`^(?:${long}=|${short}=?)(.+)`, "s"))?.[1];
    return value ? { value, end: index + 1 } : [];
  });
}

/** Undefined for any other program. */
export function parseCodexCommand(words: string[]): CodexCommand | undefined {
  const isRunner = /^(npx|pnpx|bunx|node|bun)(\.\w+)?$/.test(baseName(words[0] ?? ""));
  const client = isRunner ? words.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  const program = words[client] ?? "";
  if (!CLIENT_NAME.test(baseName(program)) && !CLIENT_PACKAGE.test(program)) return undefined;
  const args = words.slice(client + 1);
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const overrides = valuesOf(options, "-c", "--config");
  const place = client + 1 + (overrides.at(-1)?.end ?? 0);
  return {
    launcher: words.slice(0, client + 1),
    folder: valuesOf(options, "-C", "--cd").at(-1)?.value,
    before: words.slice(0, place),
    after: words.slice(place),
    overrides: overrides.map(({ value }) => value),
    profile: valuesOf(options, "-p", "--profile").at(-1)?.value,
    ignoresUserConfig: options.includes("--ignore-user-config"),
    elsewhere: options.find((word) => /^--(oss|cloud|remote)(=|$)/.test(word))?.split("=")[0],
  };
}
