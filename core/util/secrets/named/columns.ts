// The cells beneath a name that heads a column, in CSV, Markdown, SQL or what a database prints.

import { isCode, isMixed, isNoValue, looksGenerated } from "./looks";
import { isUsualInProse, type Name } from "./names";
import { at, lineBefore, type Value } from "./value-at";

const DIVIDERS = [/[|│]/, /\t/, /,/, /;/, / {2,}/];
const TITLE = /^\s*["*]{0,2}[\p{L}\d#_ .→-]{0,40}["*]{0,2}\s*$/u;
const ROW = /\r?\n([^\r\n]{1,1000})/y;
const MAX_ROWS = 1000;

export function* columnValues(text: string, name: Name): Generator<Value> {
  const rest = at(/[^\r\n]{0,200}(?=\r?\n)/y, text, name.end)?.[0];
  if (rest === undefined || name.telling === "hint" || name.telling === "login") return;
  const before = lineBefore(text, name.start);
  const heading = before + name.text + rest;
  const divider = DIVIDERS.find((one) => one.test(heading.replace(/^\s*(?:\d+\t)?/, "").replace(/[,;]$/, "")));
  const titles = divider ? heading.split(divider) : [];
  if (!divider || /[,;]$/.test(heading) || !titles.every((title) => TITLE.test(title))) return;
  const column = before.split(divider).length - 1;
  if ((titles[column] ?? "").trim().split(" ").length > 3) return;
  let position = name.end + rest.length;
  for (let count = 0; count < MAX_ROWS; count++) {
    const [whole, row = ""] = at(ROW, text, position) ?? [];
    if (!whole) return;
    position += whole.length;
    if (/^[\s\d→]*[\s|+:=─┼├┤-]+$/.test(row)) continue;
    const cells = row.split(divider);
    // A heading that comes again has its own rows, so no row is read twice.
    if (cells.length !== titles.length || cells[column]?.includes(name.text)) return;
    const value = (cells[column] ?? "").trim().replace(/^["'`]|["'`]$/g, "");
    if (/\s/.test(value) || isNoValue(value) || isCode(value)) continue;
    const isWord = name.telling === "password" && value.length >= 6 && !isUsualInProse(value);
    const start = position - row.length + row.indexOf(value, cells.slice(0, column).join().length);
    if (isWord || looksGenerated(value) || (value.length >= 8 && isMixed(value)))
      yield { text: value, start, end: start + value.length, isQuoted: false };
  }
}

const ROWS_START = /[\w"`\], ]{0,200}\)\s{0,20}VALUES\s{0,20}(?=\()/iy;
const CELL = /[(,]\s{0,20}(?:(?:\w{1,20}\()?'((?:[^'\n]|''){0,300})'\)?|[^,()']{1,60}(?:\(\))?)\s{0,20}/dy;

/** In `INSERT INTO users (name, password) VALUES (…), (…)`. */
export function* insertedValues(text: string, name: Name): Generator<Value> {
  const rest = name.telling === "hint" || name.telling === "login" ? undefined : at(ROWS_START, text, name.end)?.[0];
  if (!rest) return;
  const before = lineBefore(text, name.start);
  const wanted = before.slice(before.lastIndexOf("(")).split(",").length - 1;
  let position = name.end + rest.length;
  for (let column = 0, cell = at(CELL, text, position); cell; cell = at(CELL, text, position)) {
    const [start, end] = cell.indices?.[1] ?? [0, 0];
    const value = text.slice(start, end);
    if (column++ === wanted && !isNoValue(value)) yield { text: value, start, end, isQuoted: true };
    position += cell[0].length;
    const nextRow = at(/\),\s{0,20}(?=\()/y, text, position)?.[0];
    if (nextRow) [column, position] = [0, position + nextRow.length];
  }
}
