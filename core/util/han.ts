export type HanStyle = "ja" | "ko" | "zh-Hans" | "zh-Hant";

/** Chinese, Japanese and Korean share characters, but draw many of them differently. */
export function hanStyleOf(text: string): HanStyle | undefined {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const han = count(/\p{sc=Han}/gu);
  if (han === 0) return undefined;
  // A quoted word does not make a text Japanese or Korean.
  if (count(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu) > han / 5) return "ja";
  if (count(/\p{sc=Hangul}/gu) > han / 5) return "ko";
  return count(/[這們個為說請對沒]/g) > count(/[这们个为说请对没]/g) ? "zh-Hant" : "zh-Hans";
}
