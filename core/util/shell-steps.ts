// A command line as its simple commands, with what each reads from a here-document and where its output goes.

export interface ShellStep {
  /** Without their quotes. Nothing in them is expanded. */
  words: string[];
  /** It reads what the step before it prints. */
  isPiped?: boolean;
  input?: string;
  output?: { path: string; appends: boolean };
}

const MAX_COMMAND = 1_000_000;
const TOKEN = new RegExp(
  [
    /(?<gap>[ \t\r]+|\\\r?\n|#[^\n]*)/,
    /(?<redirect>[\d&]?(?:>>?[&|]?|<<<|<<-?|<))/,
    /(?<end>\|\||[;&|()\n])/,
    // The usual way to pass a long message, in which quotes mean nothing.
    /"\$\(cat <<-? ?["']?(?<delimiter>\w+)["']?\r?\n(?<message>[\s\S]*?)(?:\n\s{0,80}\k<delimiter>\s{0,80}\)"|$)/,
    /"(?<double>[^"\\]*(?:\\[\s\S][^"\\]*)*)"?/,
    /'(?<single>[^']*)'?/,
    /\\(?<escaped>[\s\S])|(?<plain>[^\s"'\\;&|()<>]+|[\s\S])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);

export function shellSteps(command: string): ShellStep[] {
  const source = `${command.slice(0, MAX_COMMAND)}\n`;
  let step: ShellStep = { words: [] };
  const steps = [step];
  let waiting: [ShellStep, string][] = [];
  let word: string | undefined;
  let redirect = "";
  const endWord = (): void => {
    if (word === undefined) return;
    if (/^<<-?$/.test(redirect)) waiting.push([step, word]);
    else if (/^[1&]?>[>|]?$/.test(redirect)) step.output = { path: word, appends: redirect.endsWith(">>") };
    else if (!redirect && (step.words.length > 0 || !/^\w+=/.test(word))) step.words.push(word);
    [word, redirect] = [undefined, ""];
  };
  let at = 0;
  const readDocument = (delimiter: string): string => {
    const lines: string[] = [];
    while (at < source.length) {
      const line = source.slice(at, source.indexOf("\n", at));
      at += line.length + 1;
      if (line.trim() === delimiter) break;
      lines.push(line);
    }
    return lines.join("\n");
  };
  while (at < source.length) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(source)?.groups ?? {};
    at = TOKEN.lastIndex || source.length;
    const part =
      token.message ?? token.double?.replace(/\\(["\\$`])/g, "$1") ?? token.single ?? token.escaped ?? token.plain;
    if (part !== undefined) word = (word ?? "") + part;
    else endWord();
    redirect = token.redirect ?? redirect;
    if (token.end === undefined) continue;
    step = { words: [], isPiped: token.end === "|" };
    steps.push(step);
    if (token.end !== "\n") continue;
    for (const [reader, delimiter] of waiting) reader.input = readDocument(delimiter);
    waiting = [];
  }
  return steps.filter(({ words }) => words.length > 0);
}
