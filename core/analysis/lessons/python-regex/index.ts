// Translates a regex of Python 3.11 into one of JavaScript that matches the same texts, and rejects what Python rejects.

import { sum } from "../../../util/collections";
import { type CharacterMode, category, literal, readCharacter, readSet, Scanner } from "./characters";

/** A translated part, with the least and the most characters that it can match. */
interface Part {
  source: string;
  min: number;
  max: number;
  kind?: "anchor" | "repeat";
}

const SHORT_REPEATS: Record<string, string> = { "*": "{0,}", "+": "{1,}", "?": "{0,1}" };
/** Stands among the flags within a look-behind. */
const BEHIND = "<";

const anchor = (source: string): Part => ({ source, min: 0, max: 0, kind: "anchor" });
const single = (source: string): Part => ({ source, min: 1, max: 1 });

function either(branches: Part[]): Part {
  return {
    source: `(?:${branches.map(({ source }) => source).join("|")})`,
    min: Math.min(...branches.map(({ min }) => min)),
    max: Math.max(...branches.map(({ max }) => max)),
  };
}

/** JavaScript lets a group that took no part match the empty text, which alone can match at the very end. */
function tookPart(group: number): string {
  return `(?![^]*$\\k<g${group}>)`;
}

class Translation {
  private readonly scanner: Scanner;
  /** A group is undefined here while it is open. */
  private readonly groups: (Part | undefined)[] = [];
  private readonly names = new Map<string, number>();
  private atomics = 0;
  private ignoresCase = false;

  constructor(pattern: string) {
    this.scanner = new Scanner(pattern);
  }

  toRegExp(): RegExp {
    const { scanner } = this;
    let flags = "";
    for (let more: string | undefined = ""; more !== undefined; more = scanner.take(/^\(\?([aimsux]+)\)/)?.[1]) {
      flags += more;
      this.skipComments(flags);
    }
    this.ignoresCase = flags.includes("i") && !flags.includes("a") && !/\(\?(\w*-\w*i|\w*a)/.test(scanner.rest);
    const { source } = either(this.branches(flags));
    if (scanner.rest !== "") scanner.fail("a ) was never opened");
    return new RegExp(source, this.ignoresCase ? "iu" : "u");
  }

  private skipComments(flags: string): void {
    const ignored = flags.includes("x") ? /^(\(\?#[^)]*\)|[\t-\r ]+|#[^\n]*)/ : /^\(\?#[^)]*\)/;
    while (this.scanner.take(ignored));
  }

  private branches(flags: string): Part[] {
    const branches = [this.sequence(flags)];
    while (this.scanner.take(/^\|/)) branches.push(this.sequence(flags));
    return branches;
  }

  private sequence(flags: string): Part {
    const parts: Part[] = [];
    for (this.skipComments(flags); !/^($|[|)])/.test(this.scanner.rest); this.skipComments(flags)) {
      const [, count, manner = ""] = this.scanner.take(/^([*+?]|\{\d+\}|\{\d*,\d*\})([?+]?)/) ?? [];
      parts.push(count ? this.repeat(parts.pop(), SHORT_REPEATS[count] ?? count, manner, flags) : this.atom(flags));
    }
    const source = parts.map((part) => part.source).join("");
    return { source, min: sum(parts, ({ min }) => min), max: sum(parts, ({ max }) => max) };
  }

  private repeat(part: Part | undefined, count: string, manner: string, flags: string): Part {
    if (!part || part.kind) this.scanner.fail(part?.kind === "repeat" ? "multiple repeat" : "nothing to repeat");
    const [from = "", to = from] = count.slice(1, -1).split(",");
    const [least, most] = [Number(from), to === "" ? Number.POSITIVE_INFINITY : Number(to)];
    if (most < least) this.scanner.fail("a repeat's minimum is above its maximum");
    const repeated = `(?:${part.source}){${least},${to}}`;
    const source = manner === "+" ? this.atomic(repeated, flags) : repeated + manner;
    return { source, min: part.min * least, max: part.max && most && part.max * most, kind: "repeat" };
  }

  /** A lookahead is never backtracked into. A look-behind has a fixed width, so there it makes no difference. */
  private atomic(source: string, flags: string): string {
    const name = `a${this.atomics++}`;
    return flags.includes(BEHIND) ? source : `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  private atom(flags: string): Part {
    const { scanner } = this;
    const mode: CharacterMode = { isAscii: flags.includes("a"), spellsCases: flags.includes("i") && !this.ignoresCase };
    const word = category("w", mode);
    if (scanner.take(/^\(/)) return this.group(flags);
    if (scanner.take(/^\[/)) return single(readSet(scanner, mode));
    if (scanner.take(/^\./)) return single(flags.includes("s") ? "[^]" : "[^\\n]");
    if (scanner.take(/^\^/)) return anchor(flags.includes("m") ? "(?:^|(?<=\\n))" : "^");
    if (scanner.take(/^\$/)) return anchor(flags.includes("m") ? "(?=\\n|$)" : "(?=\\n?$)");
    if (scanner.take(/^\\A/)) return anchor("^");
    if (scanner.take(/^\\Z/)) return anchor("$");
    if (scanner.take(/^\\b/)) return anchor(`(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`);
    if (scanner.take(/^\\B/)) return anchor(`(?:(?<=${word})(?=${word})|(?<!${word})(?!${word})(?:(?<=[^])|(?=[^])))`);
    const number = scanner.take(/^\\(?![0-7]{3})([1-9]\d?)/)?.[1];
    if (number) return this.reference(number);
    const character = readCharacter(scanner, mode);
    return single(typeof character === "string" ? character : literal(character, mode));
  }

  private closedGroup(name: string): [number, Part] {
    const number = this.names.get(name) ?? Number(name);
    return [number, this.groups[number - 1] ?? this.scanner.fail(`there is no group ${name} before this`)];
  }

  private reference(name: string): Part {
    const [number, { min, max }] = this.closedGroup(name);
    return { source: `\\k<g${number}>${min > 0 ? tookPart(number) : ""}`, min, max };
  }

  private inside(flags: string): Part[] {
    const branches = this.branches(flags);
    return this.scanner.take(/^\)/) ? branches : this.scanner.fail("a ( is never closed");
  }

  private group(flags: string): Part {
    const { scanner } = this;
    if (!scanner.take(/^\?/)) return this.capture(flags);
    const name = scanner.take(/^P<([\p{XIDS}_]\p{XIDC}*)>/u)?.[1];
    if (name) return this.capture(flags, name);
    const referred = scanner.take(/^P=([\p{XIDS}_]\p{XIDC}*)\)/u)?.[1];
    if (referred) return this.reference(referred);
    const condition = scanner.take(/^\((\p{XIDC}+)\)/u)?.[1];
    if (condition) return this.conditional(condition, flags);
    const look = scanner.take(/^<?[=!]/)?.[0];
    if (look) return this.lookAround(look, flags);
    if (scanner.take(/^>/)) {
      const part = either(this.inside(flags));
      return { ...part, source: this.atomic(part.source, flags) };
    }
    if (scanner.take(/^[aimsux]+\)/)) scanner.fail("flags for the whole pattern must come first");
    const [, on = "", off = ""] = scanner.take(/^([aimsux]*)(?:-([imsx]+))?:/) ?? scanner.fail("unknown kind of group");
    const dropped = on.includes("u") ? `${off}a` : off;
    return either(this.inside([...flags, ...on].filter((flag) => !dropped.includes(flag)).join("")));
  }

  private capture(flags: string, name?: string): Part {
    const number = this.groups.push(undefined);
    if (name && this.names.has(name)) this.scanner.fail(`two groups are named ${name}`);
    if (name) this.names.set(name, number);
    const part = either(this.inside(flags));
    this.groups[number - 1] = part;
    return { ...part, source: `(?<g${number}>${part.source})` };
  }

  private lookAround(look: string, flags: string): Part {
    const isBehind = look.startsWith(BEHIND);
    const { source, min, max } = either(this.inside(isBehind ? flags + BEHIND : flags.replaceAll(BEHIND, "")));
    if (isBehind && min !== max) this.scanner.fail("a look-behind must have a fixed width");
    return { source: `(?${look}${source})`, min: 0, max: 0 };
  }

  private conditional(name: string, flags: string): Part {
    const [number, group] = this.closedGroup(name);
    if (group.min === 0) this.scanner.fail("Reins cannot test for a group that may be empty");
    const [yes = anchor(""), no = anchor(""), extra] = this.inside(flags);
    if (extra) this.scanner.fail("a condition has more than two branches");
    return either([
      { ...yes, source: tookPart(number) + yes.source },
      { ...no, source: `(?!${tookPart(number)})${no.source}` },
    ]);
  }
}

/** Throws an error that names the cause. */
export function pythonRegex(pattern: string): RegExp {
  return new Translation(pattern).toRegExp();
}
