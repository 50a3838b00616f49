// Paths that may be missing, though no message says so in known words.

import type { Session } from "../../../../model/session";
import { firstOf } from "../../../../util/collections";
import { withSlashes } from "../../../../util/recorded-paths";
import type { Call } from "./calls";
import { unquoted } from "./complaints";
import type { CallFault } from "./faults";
import { isFlag, pathIn, programOf } from "./forms";

const WILDCARD = /[*?[{]/;
/** A file, or all that a folder holds, at any depth. */
const ANYWHERE = /^\*\*\/(?:([^*?[{]+\.\w+)|([^*?[{]+)\/\*\*(?:\/\*)?)$/;
const READER = /^(?:cd|ls|cat|head|tail|wc|nl|find|[ef]?grep|rg|sed)$/;

/** A search by name that found nothing. It is after the file that it spells out, or the folder before its wildcards. */
export function emptySearch({ action, call, result, output }: Call, session: Session): CallFault | undefined {
  if (action?.kind !== "other" || !/glob/i.test(call.tool) || result?.lines !== 1) return undefined;
  const [pattern, folder] = ["pattern", "path"].map((own) => action.fields.find(({ name }) => name === own)?.value);
  const said = output().trim();
  if (!pattern || !/^(?:no (?:files|matches)\b|$)/i.test(said)) return undefined;
  const isEverywhere = !folder || withSlashes(folder) === session.project;
  const [, file, below] = (isEverywhere && pattern.match(ANYWHERE)) || [];
  const name = file ?? below;
  const parts = withSlashes(pattern).split("/");
  const end = parts.findIndex((part) => WILDCARD.test(part));
  const start = parts.slice(0, end < 0 ? undefined : end).join("/");
  const named = folder && !/^(?:\/|\w:)/.test(start) ? `${folder}/${start}` : start;
  const did = name ?? (named && pathIn(session, named));
  return did ? { kind: "path", key: did, did, name, said, isProbe: true, isUnsure: true } : undefined;
}

/** In any language, a utility that cannot open a path names itself, and then the path before a colon. */
export function unopened({ commands }: Call, lines: string[], session: Session): CallFault | undefined {
  return firstOf(commands, (command) => {
    const program = programOf(command);
    const said = READER.test(program) ? lines.find((line) => line.split(/[:：] ?/).includes(program)) : undefined;
    const named = unquoted(said ?? "").split(/[\s:：]+/);
    const name = command
      .slice(1)
      .find((word) => !isFlag(word) && /^[^*?[]*[/.][^*?[]*$/.test(word) && named.includes(word));
    if (!said || !name) return undefined;
    const did = pathIn(session, name);
    return { kind: "path", key: did, did, name, said, command, isUnsure: true };
  });
}
