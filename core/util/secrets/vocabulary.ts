const LEAD_LETTERS = 8;

/** A value to hide. */
export interface Find {
  kind: Extract<MaskedKind, "secret" | "email" | "id">;
  value: string;
  /** What it is, or what it was called. */
  clue: string;
  /** What stands before it, from `leadAt`. A value that could be an ordinary word is masked only after that. */
  lead?: string;
  /** It may as well name a branch, a file or a model. It too is masked only after its lead. */
  isDoubtful?: boolean;
  /** Equal for the lines of one key. */
  partOf?: string;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Is shown every text of a session, with the name of the field that holds it, and says what to change. */
export type Editor = (text: string, field: string) => Edit[];

/** An edit that runs on from within another makes that one longer, so that nothing of either is left. */
export function inOrder(edits: Edit[]): Edit[] {
  const merged: Edit[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && edit.start < last.end) last.end = Math.max(last.end, edit.end);
    else merged.push(edit);
  }
  return merged;
}

/** The edits are in order, and do not overlap. */
export function edited(text: string, edits: Edit[]): string {
  let [result, position] = ["", 0];
  for (const edit of edits) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

/** The last few letters before a place. They are the same however the text is escaped, coloured or wrapped. */
export function leadAt(text: string, position: number): string {
  return text
    .slice(Math.max(0, position - 120), position)
    .replace(/(?:\p{Cc}|\\u001b)\[[\d;]*[mK]|\\[nrt]|%[\dA-F]{2}|\\u[\da-fA-F]{4}|[^A-Za-z]/gu, "")
    .slice(-LEAD_LETTERS)
    .toLowerCase();
}

/** The first five are replaced by placeholders. The rest cannot be searched, and are left out. */
export const MASKED_KINDS = ["secret", "email", "id", "home", "text", "image", "opaque"] as const;

export type MaskedKind = (typeof MASKED_KINDS)[number];
