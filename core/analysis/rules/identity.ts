// Follows each of today's rules back through the earlier versions of the instruction files.

import { cut, type Passage, spansOf, wholeText } from "../../rules/cut";
import { derivedChecks } from "../../rules/derive";
import { maxBy, once } from "../../util/collections";
import { digest } from "../../util/digest";
import { remembered } from "../../util/memo";

export interface TextVersion {
  name: string;
  digest: string;
  text: string;
  /** When it was committed, or else first seen. */
  at: number;
  commit?: string;
}

export interface Wording {
  key: string;
  text: string;
  /** Of the first version that has it. */
  since: number;
  commit?: string;
  /** It names all that today's wording does, so today's check is fair to it. */
  isAlike: boolean;
}

export interface TracedRule {
  id: string;
  /** The earliest first. */
  wordings: Wording[];
}

/** The share of their words that two wordings of one rule have in common. */
const ALIKE = 0.6;

/** What is left of a text whatever its emphasis, case and wrapping. */
export function keyOf(text: string): string {
  return (text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+(?:[./:-]+[\p{L}\p{N}]+)*/gu) ?? []).join(" ");
}

interface Reading {
  key: string;
  text: string;
  words(): Set<string>;
  check: string;
}

function likeness(one: Reading, other: Reading): number {
  if (one.check !== "[]" && one.check === other.check) return 1;
  const [a, b] = [one.words(), other.words()];
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size);
}

export class RuleLineage {
  private readonly readings = new Map<string, Reading>();
  /** Most passages are the same in most versions. */
  private readonly derived = new Map<string, string>();
  private readonly byDigest = new Map<string, Map<string, Reading>>();
  private readonly versions: TextVersion[];

  constructor(versions: TextVersion[]) {
    this.versions = versions.toSorted((a, b) => a.at - b.at);
    for (const { digest, text } of versions)
      remembered(this.byDigest, digest, () => {
        const own = cut(text).passages.map((passage) => this.read(passage));
        return new Map(own.map((reading) => [reading.key, reading]));
      });
  }

  /** Undefined where the version's text is not known. */
  has(digest: string, key: string): boolean | undefined {
    return this.byDigest.get(digest)?.has(key);
  }

  /** `today` has each rule with the name of its file. */
  trace(today: { name: string; passage: Passage }[]): TracedRule[] {
    const chains = today.map(({ name, passage }) => ({ names: new Set([name]), readings: [this.read(passage)] }));
    const claimed = new Set(chains.map(({ readings }) => readings[0]?.key));
    const newer = new Map<string, TextVersion>();
    const firstCommits = this.firstCommits();
    for (const version of this.versions.toReversed()) {
      const { name, digest } = version;
      const [own = new Map<string, Reading>(), edit] = [this.byDigest.get(digest), newer.get(name)];
      const next = edit && this.byDigest.get(edit.digest);
      newer.set(name, version);
      // A rewording takes one text out and puts another in, in the same edit.
      const gone = [...own.values()].filter(({ key }) => !claimed.has(key) && !next?.has(key));
      const reword = ({ names, readings }: (typeof chains)[number], later: Reading | undefined): void => {
        const free = later ? gone.filter(({ key }) => !claimed.has(key)) : [];
        const best = later && maxBy(free, (reading) => likeness(later, reading));
        if (!best || likeness(later, best) < ALIKE) return;
        readings.push(best);
        claimed.add(best.key);
        names.add(name);
      };
      for (const chain of chains) {
        const { names, readings } = chain;
        if (readings.some(({ key }) => own.has(key))) names.add(name);
        else if (names.has(name) && gone.length > 0) {
          const later = readings.findLast(({ key }) => next?.has(key));
          reword(chain, later);
        }
      }
      // What is left may have been put into another file by that edit.
      for (const chain of edit && gone.length > 0 ? chains : []) {
        const later = chain.readings.at(-1);
        if (later && !chain.names.has(name) && firstCommits.get(later.key) === edit?.commit) reword(chain, later);
      }
    }
    const uses = new Map<string, number>();
    return chains.map(({ readings }) => {
      const wordings = readings.map((reading) => this.wording(reading, readings[0] ?? reading)).reverse();
      const first = wordings[0]?.key ?? "";
      const count = uses.get(first) ?? 0;
      uses.set(first, count + 1);
      return { id: digest(`${first} ${count}`).slice(0, 10), wordings };
    });
  }

  /** By key, the commit that brought each text in. One that was never committed has none. */
  private firstCommits(): Map<string, string> {
    const first = new Map<string, string>();
    for (const { digest, commit } of this.versions)
      if (commit) for (const key of this.byDigest.get(digest)?.keys() ?? []) remembered(first, key, () => commit);
    return first;
  }

  private wording({ key, text, check }: Reading, today: Reading): Wording {
    const holders = this.versions.filter(({ digest }) => this.has(digest, key));
    const namesAll = spansOf(today.text).every((span) => ` ${key} `.includes(` ${keyOf(span)} `));
    return {
      key,
      text,
      since: holders[0]?.at ?? 0,
      commit: holders.find(({ commit }) => commit)?.commit,
      isAlike: key === today.key || (today.check === "[]" || check === "[]" ? namesAll : check === today.check),
    };
  }

  private read(passage: Passage): Reading {
    const text = wholeText(passage);
    // An item under "Before every commit" is another rule than the same item in a list of commands.
    const { kind, lead, headings, parents, intro, block, fenced } = passage;
    const checks = !text.includes("`")
      ? "[]"
      : remembered(this.derived, JSON.stringify([kind, lead, headings, parents, intro, block, text, fenced]), () =>
          JSON.stringify(derivedChecks(passage)),
        );
    return remembered(this.readings, `${text}\0${checks}`, () => {
      const words = keyOf(text);
      const key = checks === "[]" ? words : `${words} ${digest(checks).slice(0, 6)}`;
      return { key, text, words: once(() => new Set(words.split(" "))), check: checks };
    });
  }
}
