// The line in the window that told the agent to do what failed. It must name that very thing, and ask for it.

import type { Piece } from "../../../../model/context";
import type { Failure, WayOut } from "../../../../model/failures";
import type { Session } from "../../../../model/session";
import type { SourceKind } from "../../../../model/sources";
import { isList, type Passage, passagesOf, placeIn } from "../../../../session/context/passages";
import { firstOf, maxBy } from "../../../../util/collections";
import { withSlashes } from "../../../../util/recorded-paths";
import { escapeRegExp, wholeWords } from "../../../../util/text";
import type { CallFault } from "./faults";
import { isFlag, isUtility, markOf, pathIn } from "./forms";
import { type Mention, mentionsIn, patternOf } from "./mentions";

export const MAX_CAUSE = 300;
const MAX_SEEN = 12;
/** What a client puts before the first line that a hook printed. */
const HOOK_HEADING = /^.{0,60}\bhook\b[\w ]{0,30}: /;
const WRITTEN: SourceKind[] = ["instructions", "memory", "output_style", "skill", "agent"];
const NOUNS: Partial<Record<CallFault["kind"], RegExp>> = {
  skill: /skill|技能|スキル/i,
  agent: /agent|代理|エージェント/i,
};
const USE = /\b(?:run|use|call|with|via|execute)\W{1,3}$/i;
const MAY_BE_ABSENT =
  /\bif\b[^.]{0,80}\b(?:exists?|present|there is|available|installed)\b|\boptional|如果存在|若存在|如有/i;

/** How closely it spells out the call: 0 where it only has the word in it. */
function strengthOf(
  { text, rest, form }: Mention,
  { kind, did, isIndirect, command = [] }: Pick<CallFault, "kind" | "did" | "isIndirect" | "command">,
): number {
  const isMarked = form !== "prose";
  if (kind === "path") return isMarked || /\w[/.]\w|^\.\w/.test(did) ? 1 : 0;
  if (command.length === 0) {
    const isCalled = /^[/@$]/.test(rest) || (NOUNS[kind]?.test(text) ?? false);
    const isName = /[-_:/]/.test(did);
    return isCalled && (isMarked || isName || isBeside(text, did, NOUNS[kind])) ? 2 : Number(isName);
  }
  const written = rest.split(/\s+/).map((word) => withSlashes(word.replace(/["']|(?<![./])[.,;]$(?<!^\.)/g, "")));
  const differs = command.findIndex((word, index) => word !== written[index]);
  const shared = differs < 0 ? command.length : differs;
  const isAll = /^(?:$|[#<[&|;…]|\.\.)/.test(written[shared] ?? "");
  // An error that is not about one word may come from any of them, so the line must have no others.
  if (kind === "other" || isIndirect) return shared >= did.split(" ").length && (!isMarked || isAll) ? 1 + shared : 0;
  // A rule may stop a command for its flags alone.
  const isStopped =
    kind !== "denial" || command.filter(isFlag).every((flag) => written.includes(flag)) || did.includes(" -");
  if (did.includes(" ")) return isStopped ? 1 + shared : 0;
  // A program's name alone is in many lines. It counts where it starts this command, or is what the line says to use.
  const before = text.slice(0, text.indexOf(rest));
  const isStart = !isMarked || /(?:^|[`$&;|(>])\s*$/.test(before);
  if (!isStart || kind === "denial" || isUtility(command)) return isStart && shared > 1 ? shared : 0;
  return shared > 1 || (isMarked ? isAll : USE.test(before)) ? shared : 0;
}

function isBeside(text: string, name: string, noun: RegExp | undefined): boolean {
  const at = text.indexOf(name);
  return noun?.test(text.slice(Math.max(0, at - 10), at + name.length + 10)) ?? false;
}

/** The rule that puts a program before other commands, where leaving that program out was the way out. */
function wrappingRule(passage: Passage, { command = [] }: CallFault, wayOut: WayOut | undefined): Mention | undefined {
  const [wrapper = "", wrapped] = command;
  if (wayOut?.kind !== "instead" || wayOut.form.split(" ", 1)[0] !== wrapped) return undefined;
  return mentionsIn(passage.text, patternOf({ kind: "command", did: wrapper })).find(
    ({ form, rest, asks, text }) => asks && form === "span" && rest.trim() === wrapper && !text.startsWith("#"),
  );
}

function askingIn(
  passage: Passage,
  fault: CallFault,
  wayOut: WayOut | undefined,
): { mention: Mention; strength: number }[] {
  const working = wayOut?.kind === "instead" && !fault.did.includes(wayOut.form) && wayOut.form;
  const named = mentionsIn(passage.text, patternOf(fault)).flatMap((mention) => {
    // A line that has the working form too is about the difference.
    const isBoth = working && mention.text.replaceAll(fault.did, "").includes(working);
    const strength = mention.asks && !isBoth && !MAY_BE_ABSENT.test(mention.text) ? strengthOf(mention, fault) : 0;
    // A rule comes before the examples of it.
    return strength > 0 ? { mention, strength: strength + (mention.form === "block" ? 0 : 0.5) } : [];
  });
  const rule = wrappingRule(passage, fault, wayOut);
  return rule ? [{ mention: rule, strength: 100 }, ...named] : named;
}

function isWritten({ source, part, call }: Passage): boolean {
  return part !== "tools" && (source.kind === "hook" ? !call : WRITTEN.includes(source.kind));
}

/** Whether the harness asks for this command too. */
export function asksFor(did: string, pieces: Piece[]): boolean {
  const pattern = patternOf({ kind: "command", did });
  return passagesOf(pieces).some((own) => isWritten(own) && mentionsIn(own.text, pattern).some(({ asks }) => asks));
}

/** The path that the harness asks for and that a search was after. One for a `name` may be in any folder. */
export function askedPath({ did, name }: CallFault, pieces: Piece[]): string | undefined {
  const folders = name ? "(?:[\\w.-]{1,80}/){0,12}" : "";
  const pattern = new RegExp(`(?<![\\w./-])(?:\\./)?(${folders}${escapeRegExp(did)})(?![\\w-]|\\.\\w|/\\w)`);
  return firstOf(passagesOf(pieces).filter(isWritten), ({ text }) => text.match(pattern)?.[1]);
}

export function causeOf(
  fault: CallFault,
  wayOut: WayOut | undefined,
  pieces: Piece[],
  session: Session,
): Pick<Failure, "cause" | "seen" | "isAsked"> {
  const passages = passagesOf(pieces);
  const asking = (passage: Passage) => askingIn(passage, fault, wayOut).map((found) => ({ ...found, passage }));
  const written = passages.filter(isWritten);
  const naming = written.flatMap(({ text }) => mentionsIn(text, patternOf(fault)));
  const seen = [...new Set(naming.map(({ text }) => markOf(text.trim())))].slice(0, MAX_SEEN).join(" ") || undefined;
  if (passages.some((passage) => passage.source.kind === "user" && asking(passage).length > 0))
    return { seen, isAsked: true };
  // A line that asks for the tests is not at fault for what they lack, unless another command has it.
  const best =
    fault.isIndirect && wayOut?.kind !== "instead"
      ? undefined
      : maxBy(written.flatMap(asking), ({ strength }) => strength);
  if (!best) return { seen };
  const { offset, text } = best.mention;
  const { kind, path, line } = placeIn(best.passage, [offset, offset + text.length]).source;
  const quoted = wholeWords(kind === "hook" ? text.replace(HOOK_HEADING, "") : text, MAX_CAUSE);
  if (kind === "hook") return { seen, cause: { text: quoted, isPart: true } };
  // An entry in a list of skills is worded by the client.
  return {
    seen,
    cause: path && !isList(best.passage) ? { text: quoted, path: pathIn(session, path), line } : undefined,
  };
}

/** The pieces, with the guides that the agent read among the harness's texts. `guides` has their paths by call. */
export function windowOf(pieces: Piece[], guides: Map<string, string>): Piece[] {
  return pieces.map((piece) => {
    const path = piece.source.kind === "tool_result" && guides.get(piece.call ?? "");
    return path ? { ...piece, text: piece.text.replace(/^ *\d+[\t→]/gm, ""), source: { kind: "skill", path } } : piece;
  });
}

/** Whether a line is about the skill or the agent, and does not only have its name as a word. */
export function namesIt(mention: Mention, { kind, did }: Pick<CallFault, "kind" | "did">): boolean {
  return NOUNS[kind] === undefined || strengthOf(mention, { kind, did }) > 0;
}
