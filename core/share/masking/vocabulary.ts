import type { MaskedKind } from "../vocabulary";

/** A value to hide. */
export interface Find {
  kind: Extract<MaskedKind, "secret" | "email" | "id">;
  value: string;
  /** What it is, or what it was called. */
  clue: string;
  /** The text before it. A value that could be an ordinary word is masked only after that. */
  lead?: string;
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

/** The edits are in order, and do not overlap. */
export function edited(text: string, edits: Edit[]): string {
  let [result, position] = ["", 0];
  for (const edit of edits) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}
