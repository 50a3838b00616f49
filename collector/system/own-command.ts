import { quote } from "shell-quote";
import which from "which";
import { builtFile } from "./built-file";

/** npm and npx put these folders on the PATH of what they start, but the user's terminal lacks them. */
const LENT = /node_modules[\\/]\.bin[\\/]/;

/** What the user types to run Reins, in any folder. */
export function ownCommand(): string {
  if (which.sync("reins", { all: true, nothrow: true })?.some((path) => !LENT.test(path))) return "reins";
  const script = builtFile("reins.js");
  return `node ${process.platform === "win32" ? `"${script}"` : quote([script])}`;
}
