// Estimates, for text whose tokens no provider has counted.

export const CHARS_PER_TOKEN = 3.5;

const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** In Chinese, Japanese and Korean a character is about one token. */
export function estimateTokens(text: string): number {
  const dense = text.match(DENSE_SCRIPT)?.length ?? 0;
  return Math.round(dense + (text.replaceAll("\r", "").length - dense) / CHARS_PER_TOKEN);
}
