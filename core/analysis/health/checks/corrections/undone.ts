// What a step takes back of the agent's work just before it.

import type { Deed } from "../../../../model/remarks";
import { baseName } from "../../../../util/text";
import { commandsIn, isVersionControl, programOf } from "./deeds";
import type { Act, Step } from "./steps";

const RESTORES = /^(?:\S+ )?(?:git (?:restore(?! --staged)|checkout(?! -[bB]))|(?:hg|svn) revert|jj restore) /;
const UNCOMMITS = /^(?:\S+ )?git (?:revert|reset (?:--\w+ )?HEAD[~^])/;

function undoneByCommand(words: string[], earlier: Act[]): Deed[] {
  const line = words.join(" ");
  const deeds = earlier.flatMap((act) => act.deeds);
  if (UNCOMMITS.test(line)) return deeds.filter((deed) => isVersionControl(deed) && / commit\b/.test(deed.name));
  const [program, verb = ""] = words;
  if (/^(uninstall|remove)$/.test(verb))
    return deeds.filter((deed) => programOf(deed) === program && / (install|i|add) \w/.test(deed.name));
  const written = earlier.filter(({ print }) => print?.kind === "write").flatMap((act) => act.deeds);
  const open = RESTORES.test(line) ? deeds : /^(git )?rm /.test(line) ? written : [];
  const named = words.slice(1).map((word) => word.replace(/^\.\/|\/$/g, ""));
  return open.filter(
    ({ kind, name }) =>
      kind === "path" &&
      named.some((word) => name.startsWith(`${word}/`) || (baseName(word) === baseName(name) && endsAlike(word, name))),
  );
}

const endsAlike = (one: string, other: string): boolean => one.endsWith(other) || other.endsWith(one);

function reverses({ print, call }: Act, earlier: Act): boolean {
  const [now, then] = [print?.change, earlier.print?.change];
  return (
    !!now?.before && call.target === earlier.call.target && now.before === then?.after && now.after === then.before
  );
}

/** Only the first calls count: later ones are the agent's own second thoughts. */
const FIRST_CALLS = 6;

export function undoneBy({ typed, turn, acts }: Step, earlier: Act[]): Deed[] {
  const first = acts.slice(0, FIRST_CALLS);
  const byHand = turn?.origin === "command" && typed.startsWith("!") ? [typed.slice(1)] : [];
  const lines = [...byHand, ...first.flatMap(({ print, call }) => (print?.kind === "shell" ? call.target : []))];
  return [
    ...lines.flatMap(commandsIn).flatMap((words) => undoneByCommand(words, earlier)),
    ...earlier.filter((done) => first.some((act) => reverses(act, done))).flatMap(({ deeds }) => deeds),
  ];
}
