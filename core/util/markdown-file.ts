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

const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)/;

export interface Fence {
  /** The index of the line that closes it. */
  end: number;
  /** As a rule, its language. */
  info: string;
}

/**
 * By the index of the line that opens it. People put fences of the same length into a sample document, which Markdown
 * does not allow and a model reads as it was meant. So one that names a language opens an inner fence, if all then close.
 */
export function fencesOf(lines: string[]): Map<number, Fence> {
  const all = lines.flatMap((text, index) => {
    const [, marks, info = ""] = (text.includes("```") || text.includes("~~~") ? text.match(FENCE) : null) ?? [];
    return marks ? { index, marks, info: info.trim() } : [];
  });
  const fences = new Map<number, Fence>();
  const endOf = (start: number, marks: string, nests: boolean): number | undefined => {
    for (let [at, depth] = [start + 1, 1]; at < all.length; at++) {
      const next = all[at];
      if (next?.marks.startsWith(marks)) depth += next.info === "" ? -1 : Number(nests);
      if (depth === 0) return at;
    }
    return undefined;
  };
  let mayNest = true;
  let last = -1;
  for (const [at, { index, marks, info }] of all.entries()) {
    if (at <= last) continue;
    const nested: number | undefined = mayNest ? endOf(at, marks, true) : undefined;
    mayNest = nested !== undefined;
    last = nested ?? endOf(at, marks, false) ?? all.length;
    fences.set(index, { end: all[last]?.index ?? lines.length, info });
  }
  return fences;
}
