// Edits of one file, laid over one another. Only the lines that they quote are known, so a file is kept with holes in it.

import { diffArrays } from "diff";
import type { Edit, Hunk } from "../../model/actions";
import type { DiffPart } from "../../model/outcome";
import { splitWhere, sum } from "../../util/collections";

const CONTEXT = 3;
/** Texts that differ by more lines than this are shown as one replacing the other. */
const MAX_EDIT_LENGTH = 2000;
/** No hole is made for a line number above this. */
const MAX_LINE = 500_000;

/** Without a text, no record quotes it. One that has not changed is the same object before and after. */
interface Line {
  text?: string;
}

interface Row extends Line {
  sign: string;
  oldStart: number;
  newStart: number;
}

const linesOf = (text: string): Line[] =>
  text === ""
    ? []
    : text
        .replace(/\r?\n$/, "")
        .split(/\r?\n/)
        .map((line) => ({ text: line }));

/** A client may spell out a patch's leading tabs as two spaces each. */
const steady = (text: string): string => text.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length)).replace(/\r$/, "");

function rowsOf(before: Line[], after: Line[]): Omit<Row, "oldStart" | "newStart">[] {
  const keyOf = (line: Line): Line | string => (line.text === undefined ? line : steady(line.text));
  const changes = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before.map(keyOf), added: false, removed: true },
    { value: after.map(keyOf), added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((key) => ({ sign: added ? "+" : removed ? "-" : " ", text: typeof key === "string" ? key : undefined })),
  );
}

/** Each method that changes it says whether the change fits what is known. One that does not fit changes nothing. */
export class Overlay {
  private readonly before: Line[] = [];
  private after: Line[] = [];
  private isWhole = false;
  private isNumbered = true;
  private lacksBefore = false;

  write(text: string, isNew: boolean): boolean {
    if (!this.isWhole && this.before.length > 0) return false;
    if (!this.isWhole) this.lacksBefore = !isNew;
    [this.after, this.isWhole] = [linesOf(text), true];
    return true;
  }

  patch(hunks: Hunk[]): boolean {
    const sides = hunks.map(({ oldStart, lines }) => ({
      at: Math.max(0, oldStart - 1),
      lines: lines.filter((line) => !line.startsWith("\\")),
      old: lines.flatMap((line) => (/^[+\\]/.test(line) ? [] : line.slice(1))),
    }));
    const fits = sides.every(({ at, old }) =>
      old.every((text, index) => {
        const known = this.after[at + index]?.text;
        return known === undefined ? !this.isWhole && at < MAX_LINE : steady(known) === steady(text);
      }),
    );
    if (!fits || !this.isNumbered) return false;
    for (const { at, lines, old } of sides.toReversed()) {
      while (this.after.length < at + old.length) this.append({});
      let next = at;
      const fresh = lines.flatMap((line): Line[] => {
        if (line.startsWith("+")) return [{ text: line.slice(1) }];
        const known = this.after[next++] ?? {};
        known.text ??= line.slice(1);
        return line.startsWith("-") ? [] : [known];
      });
      this.after = this.after.slice(0, at).concat(fresh, this.after.slice(next));
    }
    return true;
  }

  /** For an edit whose place is not on record. */
  edit({ before, after, everywhere }: Edit): boolean {
    const text = this.after.map((line) => line.text ?? "\0").join("\n");
    const [old, fresh] = [before.replaceAll("\r\n", "\n"), after.replaceAll("\r\n", "\n")];
    if (old !== "" && !`${old}${fresh}`.includes("\0") && `${text}\n`.includes(old)) {
      const holes = this.after.filter((line) => line.text === undefined).reverse();
      const edited = `${text}\n`[everywhere ? "replaceAll" : "replace"](old, () => fresh);
      this.after = linesOf(edited).map((line) => (line.text === "\0" ? (holes.pop() ?? line) : line));
      return true;
    }
    if (this.isWhole || (this.isNumbered && this.before.length > 0)) return false;
    this.isNumbered = false;
    this.append({});
    for (const line of linesOf(old)) this.before.push(line);
    this.after = this.after.concat(linesOf(fresh));
    return true;
  }

  private append(line: Line): void {
    this.before.push(line);
    this.after.push(line);
  }

  part(): DiffPart {
    let [oldStart, newStart] = [1, 1];
    const rows = rowsOf(this.before, this.after).map(
      (row): Row => ({
        ...row,
        oldStart: row.sign === "+" ? oldStart : oldStart++,
        newStart: row.sign === "-" ? newStart : newStart++,
      }),
    );
    const isNear = (index: number): boolean =>
      rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ sign }) => sign !== " ");
    const shown = rows.flatMap((row, index) => (row.text !== undefined && isNear(index) ? { row, index } : []));
    const hunks = splitWhere(shown, (previous, next) => next.index > previous.index + 1)
      .filter((run) => run.some(({ row }) => row.sign !== " "))
      .map((run) => ({
        oldStart: run[0]?.row.oldStart ?? 1,
        newStart: run[0]?.row.newStart ?? 1,
        lines: run.map(({ row }) => row.sign + row.text),
      }));
    return { hunks, isNumbered: this.isNumbered, ...(this.lacksBefore && { lacksBefore: true }) };
  }
}

/** A line that one part adds and a later one takes out counts for neither. */
export function countLines(parts: DiffPart[]): { added: number; removed: number } {
  const added = new Map<string, number>();
  let removed = 0;
  for (const { hunks } of parts) {
    const lines = hunks.flatMap((hunk) => hunk.lines);
    const signed = (sign: string): string[] => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : []));
    for (const text of signed("-"))
      if (added.get(text)) added.set(text, (added.get(text) ?? 0) - 1);
      else removed++;
    for (const text of signed("+")) added.set(text, (added.get(text) ?? 0) + 1);
  }
  return { added: sum(added.values(), Number), removed };
}
