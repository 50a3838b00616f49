// Any provider's key, and any secret in base64, looks random, whatever it starts with and whatever it is called.

/** It does not start within an escape such as `\n`, `\u001b[0m` or `%2F`. */
const RUN = /(?:\\[nrt]|\\u[\da-f]{4}|%[\dA-F]{2})|(?<=\[)[\d;]{1,20}m|([\w+/-]{24}[\w+/-]*={0,2})/g;
/** The ids by which providers' records are joined, and the checksums of lock files. */
const PUBLIC = /(?:^|[/_-])(?:(?:srv|mcp)?toolu|tooluse|msg|req|call|resp|rs|fc|ctc|chatcmpl|gen|sha\d{1,3})[_-]/;
const GITHUB_NODE = /^[A-Z]{1,6}_(?:kw|l[A-Z])[A-Z]O[\w-]{10,32}$/;
/** A bundler or `mktemp` puts a few random letters after words. */
const SUFFIXED = /^(?:[a-z]{2,}(?:[A-Z][a-z]+)*-){2,}(?:[A-Z\d]{8}(?:-[A-Z\d]{8})?|[A-Za-z\d]{6})$/;
const WORD = /[A-Za-z][a-z]{2,}|(?<![A-Za-z\d])[A-Z]{3,}(?![A-Za-z\d])/g;
const PATH = /(?:^|\/)[a-z][a-z_-]{2,}\//;
/** A longer run is judged by its start. */
const SAMPLE_CHARS = 400;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.join("").length ?? 0;

/** Both cases of letters, well mixed, and few words. Commits, checksums and UUIDs have one case. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE_CHARS);
  const { length } = sample;
  return (
    countOf(/[A-Z]/g, sample) >= length / 7 &&
    countOf(/[a-z]/g, sample) >= length / 7 &&
    countOf(/[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)/g, sample) >= length / 7 &&
    countOf(/[_-]/g, sample) <= length / 7 &&
    countOf(/[A-Z][a-z]{3,}/g, sample) <= length * 0.55 &&
    countOf(WORD, sample) <= length * (/\d/.test(sample) ? 0.68 : 0.5)
  );
}

/** Words in camel case, with one number among them. */
const isIdentifier = (value: string): boolean =>
  /^[A-Za-z]*\d*[A-Za-z]*$/.test(value) &&
  !/[A-Z](?![a-z])/.test(value) &&
  (value.match(/[A-Z](?=[a-z]{0,2}[aeiou])[a-z]{2,}/g)?.length ?? 0) >= 3 &&
  countOf(/[A-Z][a-z]{3,}/g, value) >= countOf(/[A-Za-z]/g, value) / 2;

const isHarmless = (value: string): boolean =>
  PUBLIC.test(value.slice(0, SAMPLE_CHARS)) ||
  (value.length < 80 && (GITHUB_NODE.test(value) || SUFFIXED.test(value) || isIdentifier(value)));

export function* randomRunsIn(text: string): Generator<{ start: number; value: string }> {
  if (text.length < 24) return;
  for (const { 1: run, index } of text.matchAll(RUN)) {
    if (!run || !/[A-Z]/.test(run) || text.endsWith("h1:", index)) continue;
    // Of a path, only the random name goes.
    const parts = run.length < SAMPLE_CHARS && PATH.test(run) && !/^sha\d/.test(run) ? run.split("/") : [run];
    let start = index;
    for (const value of parts) {
      if (value.length >= 24 && looksRandom(value) && !isHarmless(value)) yield { start, value };
      start += value.length + 1;
    }
  }
}
