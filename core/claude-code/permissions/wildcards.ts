/** Whether the text is these pieces with anything between them. It never backtracks, whatever a rule holds. */
function fitsPieces(pieces: string[], text: string): boolean {
  const [first = "", ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of middle) {
    const start = text.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return text.slice(end).endsWith(last);
}

export function fitsWildcard(pattern: string, text: string): boolean {
  return fitsPieces(pattern.split("*"), text);
}

export function fitsCommand(pattern: string, command: string): boolean {
  if (pattern.endsWith(":*")) {
    const prefix = pattern.slice(0, -2);
    return command === prefix || command.startsWith(`${prefix} `);
  }
  const pieces = pattern
    .trim()
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll("\\*", "*"));
  // A lone ` *` at the end also stands for no arguments at all.
  const isBare = pieces.length === 2 && pieces[1] === "" && pieces[0] === `${command} `;
  return isBare || fitsPieces(pieces, command);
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
