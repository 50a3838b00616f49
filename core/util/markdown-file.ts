// The parts of an instruction file that are not sent: its front matter and its comments.

const FRONT_MATTER = /^---[ \t]*\r?\n(?:(.*?)\r?\n)?---[ \t]*(?:\r?\n|$)/s;
/** Comments within code are ordinary text, so code is matched too, to be passed over. */
const CODE_OR_COMMENT = /^(```|~~~).*?^\1|`[^`\n]+`|<!--.*?-->/gms;

/** Where the text after the front matter starts. */
export function bodyStart(source: string): number {
  return source.match(FRONT_MATTER)?.[0].length ?? 0;
}

/** With the lines of the front matter left empty, so that the others keep their numbers. */
export function blankFrontMatter(source: string): string {
  return source.replace(FRONT_MATTER, (found) => found.replace(/[^\n]/g, ""));
}

/** With every character of a comment made a NUL, so that all else stays in its place. */
export function blankComments(source: string): string {
  return source.replace(CODE_OR_COMMENT, (found) => (found.startsWith("<!--") ? found.replace(/[^\n]/g, "\0") : found));
}

export function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split("\n").length;
}
