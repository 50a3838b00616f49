// A home folder becomes another home folder, so that paths, rules and the folders named after projects still agree.

import type { Edit } from "../../util/secrets/vocabulary";

const SLASH = String.raw`(?:\\{0,8}/|\\{1,16}|%2[Ff]|%5[Cc])`;
const NAME = String.raw`[\p{L}\d_][\p{L}\d_.-]{0,39}`;
/** Not within a longer path or an address. Only Windows has names with spaces. */
const HOME = new RegExp(
  String.raw`(?:(?<![\w.~)}\]-])|(?<=\\[nt]|/mnt/[a-z]))/(?:home|Users)/(${NAME})(?:(?=/)|(?<=HOME=/\w+/${NAME}))|\b[A-Za-z]:${SLASH}Users${SLASH}(${NAME}(?: ${NAME}){0,2})(?=[\\/])`,
  "gu",
);
/** The folder that a client names after a project, in which the first word is at least the start of the user's name. */
const PROJECT_FOLDER = /[\\/](?:[A-Za-z]-)?-(?:home|Users)-([A-Za-z0-9]{1,40})-/g;
const NOBODY = /^(USER\d*|user(name)?|you|me|name|Shared|Public|Default|All Users|linuxbrew|runner|node)$/;

/** A name as it is, as clients spell it in a folder's name, in a URL, and in JSON that is kept to ASCII. */
function spelled(name: string): string {
  const spell = (character: string): string => {
    const unit = character.charCodeAt(0).toString(16).padStart(4, "0");
    const inUrl = encodeURIComponent(character.toWellFormed());
    return String.raw`(?:\u${unit}|-|\\{1,4}u${unit}${inUrl === character ? "" : `|${inUrl}`})`;
  };
  return name.replace(/[^A-Za-z0-9-]/g, spell);
}

const STEP = `(?:${SLASH}|-)`;
const USUAL_PLACE = new RegExp(`^${STEP}(?:home|Users)${STEP}`, "i");

/** After its first group, the pattern has one for each home. */
interface Search {
  homes: [name: string, parts: string[]][];
  pattern: RegExp;
}

function searchFor(known: Map<string, string[]>): Search {
  const homes = [...known].sort(([a], [b]) => b.length - a.length);
  const groups = homes.map(
    ([, parts]) => `(${[...(parts.length > 1 ? [] : ["(?:home|Users)"]), ...parts.map(spelled)].join(STEP)})`,
  );
  return { homes, pattern: new RegExp(`(${STEP})(?:${groups.join("|")})(?![A-Za-z0-9])`, "gi") };
}

export class Homes {
  /** By the folders that lead to each, of which the last is the user's name. */
  private readonly known = new Map<string, string[]>();
  private readonly numbers = new Map<string, number>();
  private search?: Search;

  /** A folder that is known to be a home, wherever it is. */
  add(folder: string): void {
    const parts = folder.split(/[\\/]/).filter((part) => part !== "" && !/^[A-Za-z]:$/.test(part));
    const own = /^(home|Users)$/.test(parts.at(-2) ?? "") ? parts.slice(-1) : parts.length > 1 ? parts : [];
    if (own.length > 0 && !NOBODY.test(own.join("/"))) this.known.set(own.join("/"), own);
  }

  addThoseIn(text: string): void {
    if (!text.includes("home") && !text.includes("Users")) return;
    for (const [, unix, windows] of [...text.matchAll(HOME), ...text.matchAll(PROJECT_FOLDER)])
      this.add(`/home/${unix ?? windows}`);
  }

  /** Those that were met in a text. */
  get found(): string[] {
    return [...this.numbers.keys()];
  }

  editsIn(text: string): Edit[] {
    if (this.known.size === 0) return [];
    this.search ??= searchFor(this.known);
    const { homes, pattern } = this.search;
    return Array.from(text.matchAll(pattern), (match) => {
      const { 0: whole, 1: slash = "", index } = match;
      const [name = "", parts = []] = homes[match.findLastIndex(Boolean) - 2] ?? [];
      const number = this.numbers.get(name) ?? this.numbers.size + 1;
      this.numbers.set(name, number);
      const lead = (parts.length === 1 && whole.match(USUAL_PLACE)?.[0]) || `${slash}home${slash}`;
      return { start: index, end: index + whole.length, text: `${lead}USER${number > 1 ? number : ""}` };
    });
  }
}
