// Which of the agent's deeds a person did not want: those that they refused, cut short, undid or had done another way.

import type { Deed, Remark } from "../../../../model/remarks";
import { baseName } from "../../../../util/text";
import { commandsIn, isIncidental, isNamedIn, isPath, isVersionControl, keyOf, programOf } from "./deeds";
import { type Act, deedsIn, type Step } from "./steps";

/** Only the first calls answer to what was said. Later ones are the agent's own second thoughts. */
const FIRST_CALLS = 6;
const RESTORES = /^(?:\S+ )?(?:git (?:restore(?! --staged)|checkout(?! -[bB]))|(?:hg|svn) revert|jj restore) /;
const UNCOMMITS = /^(?:\S+ )?git (?:revert|reset (?:--\w+ )?HEAD[~^])/;
const DISCARDS_ALL = /^(?:\S+ )?git (?:reset --hard(?: HEAD)?|(?:restore|checkout)(?: --)? \.)$/;

function covers(word: string, path: string): boolean {
  const isSameFile = baseName(word) === baseName(path) && (word.endsWith(path) || path.endsWith(word));
  return isSameFile || path.startsWith(`${word}/`);
}

function undoneByCommand(words: string[], earlier: Act[]): Deed[] {
  const line = words.join(" ");
  const deeds = deedsIn(earlier);
  if (UNCOMMITS.test(line)) return deeds.filter((deed) => isVersionControl(deed) && / commit\b/.test(deed.name));
  if (DISCARDS_ALL.test(line)) return deeds.filter(isPath);
  const [program, verb = "", ...rest] = words;
  if (/^(uninstall|remove)$/.test(verb))
    return deeds.filter(
      (deed) =>
        programOf(deed) === program &&
        deed.name
          .split(" ")
          .slice(2)
          .some((word) => /^[\w@]/.test(word) && rest.includes(word)),
    );
  const written = earlier.filter(({ print }) => print?.kind === "write");
  const open = RESTORES.test(line) ? deeds : /^(git )?rm /.test(line) ? deedsIn(written) : [];
  const named = words.slice(1).map((word) => word.replace(/^\.\/|\/$/g, ""));
  return open.filter((deed) => isPath(deed) && named.some((word) => covers(word, deed.name)));
}

function reverses({ print, call }: Act, earlier: Act): boolean {
  const [now, then] = [print?.change, earlier.print?.change];
  return (
    !!now?.before && call.target === earlier.call.target && now.before === then?.after && now.after === then.before
  );
}

function undoneBy({ typed, turn, acts, replaces }: Step, earlier: Act[]): Deed[] {
  if (replaces !== undefined) return deedsIn(earlier).filter(isPath);
  if (typed === "") return [];
  const first = acts.slice(0, FIRST_CALLS);
  const commands = first.flatMap(({ print, call }) => (print?.kind === "shell" ? call.target : []));
  const lines = turn?.origin !== "command" ? commands : typed.startsWith("!") ? [typed.slice(1)] : [];
  return [
    ...lines.flatMap(commandsIn).flatMap((words) => undoneByCommand(words, earlier)),
    ...deedsIn(earlier.filter((done) => first.some((act) => reverses(act, done)))),
  ];
}

/** "Use pnpm": the person names a program, which then does what another has just done. */
function replacedBy({ acts }: Step, earlier: Act[], words: string[]): Deed[] {
  const commands = (own: Act[]): Deed[] =>
    deedsIn(own).filter((deed) => deed.kind === "command" && !isIncidental(deed) && !isVersionControl(deed));
  const [old, fresh] = [commands(earlier.filter(({ call }) => !call.failed)), commands(acts.slice(0, FIRST_CALLS))];
  const isAmong = (deeds: Deed[], deed: Deed): boolean => deeds.some((own) => programOf(own) === programOf(deed));
  const isNamed = (deed: Deed): boolean => isNamedIn(words, { ...deed, name: programOf(deed) });
  const instead = fresh.filter((deed) => isNamed(deed) && !isAmong(old, deed));
  const argumentsOf = ({ name }: Deed): string[] =>
    name
      .split(" ")
      .slice(1)
      .filter((word) => /^\w/.test(word));
  const doesSame = (deed: Deed, other: Deed): boolean =>
    argumentsOf(deed).some((word) => argumentsOf(other).includes(word));
  return old.filter((deed) => !isAmong(fresh, deed) && instead.some((other) => isNamed(deed) || doesSame(deed, other)));
}

/** `earlier` is the work before the step, and `words` what the person said. */
export function stoppedBy(step: Step, earlier: Act[], words: string[]): { kind: Remark["kind"]; stopped: Deed[] } {
  const { stop, acts } = step;
  const undone = undoneBy(step, earlier);
  if (undone.length > 0 && stop?.kind !== "refused") return { kind: "undone", stopped: undone };
  if (!stop) return { kind: "asked", stopped: replacedBy(step, earlier, words) };
  // What the agent was then let do was not what the person minded.
  const redone = new Set(deedsIn(acts).map(keyOf));
  const all = deedsIn(stop.acts);
  const telling = all.filter((deed) => !isIncidental(deed) && (stop.kind === "refused" || deed.kind !== "tool"));
  const meant = telling.length === 0 && stop.kind === "refused" ? all : telling;
  return { kind: stop.kind, stopped: meant.filter((deed) => !redone.has(keyOf(deed))) };
}
