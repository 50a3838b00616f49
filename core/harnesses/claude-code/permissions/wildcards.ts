import { fitsMasked, MASK } from "../../../util/masked-text";
import { fitsPieces } from "../../../util/text";

export function fitsWildcard(pattern: string, text: string): boolean {
  return fitsPieces(pattern.split("*"), text);
}

/** A secret that was masked in the copy of the settings stands for any text. */
export function fitsCommand(pattern: string, command: string): boolean {
  if (pattern.endsWith(":*")) {
    const prefix = pattern.slice(0, -2);
    return fitsMasked(prefix, command) || fitsPieces([...`${prefix} `.split(MASK), ""], command);
  }
  const pieces = pattern
    .trim()
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll("\\*", "*"));
  // A lone ` *` at the end also stands for no arguments at all.
  const isBare = pieces.length === 2 && pieces[1] === "" && fitsMasked(pieces[0] ?? "", `${command} `);
  return (
    isBare ||
    fitsPieces(
      pieces.flatMap((piece) => piece.split(MASK)),
      command,
    )
  );
}

export function isExact(pattern: string): boolean {
  return !/(?<!\\)\*/.test(pattern);
}

export function fitsHost(pattern: string, host: string): boolean {
  const labelsOf = (name: string): string[] => name.toLowerCase().replace(/\.$/, "").split(".");
  const [wanted, labels] = [labelsOf(pattern), labelsOf(host)];
  const isDeep = wanted[0] === "*";
  if (isDeep ? labels.length < wanted.length : labels.length !== wanted.length) return false;
  return labels.slice(-wanted.length).every((label, index) => fitsWildcard(wanted[index] ?? "", label));
}
