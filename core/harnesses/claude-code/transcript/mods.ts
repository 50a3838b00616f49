// The marks that mods leave in a transcript. Mostly they show by what a row lacks.

import type { Claim, InjectedPart, Signals } from "../../../model/claims";
import type { Fact } from "../../../model/facts";
import { FROM_MOD } from "../../../model/interfaces/harness";
import { contentText } from "../../../protocols/wire/anthropic-messages";
import { flag, isObject, type JsonObject, list, object, objects, text } from "../../../util/json";
import { preview } from "../../../util/text";
import {
  INSTRUCTIONS_REWRITTEN,
  isBuiltIn,
  markOfResult,
  modSource,
  rewroteNotice,
  THROUGH_MOD,
  WITHHELD,
} from "../common/mods";
import { isFromVersion } from "../common/names";
import { splitReminders } from "../common/sources";

/** From this version on, a result lacks its decision where the call was invalid or a mod gave it, and seldom otherwise. */
const DECIDES_EVERY_CALL = "2.1.358";
const RESULT_HEAD = 400;

/** `block` is the call's result. */
export function modSignals(row: JsonObject, block: JsonObject): Signals | undefined {
  const isUndecided = !isObject(row.permissionDecision) && isFromVersion(row.version, DECIDES_EVERY_CALL);
  if (!isUndecided && !row.executedInput) return undefined;
  const said = contentText(block.content).slice(0, RESULT_HEAD);
  const isAnswered = isUndecided && (!flag(block.is_error) || WITHHELD.test(said));
  return {
    inputByMod: list(object(row.executedInput).sources).includes("mod") || undefined,
    deniedByMod: (isUndecided && row.toolDenialKind === "permission-rule") || undefined,
    undecidedResult: isAnswered ? said : undefined,
    loggedResult: isAnswered ? markOfResult(row.toolUseResult) : undefined,
    // A subagent's calls have no row for their start, and a made-up result lacks the shell's own fields.
    logsStart:
      (isAnswered && !flag(row.isSidechain) && !("noOutputExpected" in object(row.toolUseResult))) || undefined,
  };
}

/** The client logs the start of a call that may change something. */
export function startedClaims(row: JsonObject): Claim[] {
  const call = text(row.toolUseId);
  return call ? [{ type: "gate", call, signals: { began: true } }] : [];
}

/** A client that logged no decision at all may have changed its format, so there the lack of one shows nothing. */
export function relateMods(facts: Fact[]): Fact[] {
  const isUndecided = (fact: Fact): boolean => fact.type === "gate" && fact.signals.undecidedResult !== undefined;
  if (!facts.some(isUndecided) || !facts.some((fact) => fact.type === "gate" && fact.signals.complete)) return facts;
  const showsMod = facts.some((fact) => fact.type === "gate" && (fact.signals.inputByMod || fact.signals.deniedByMod));
  const learned = { logsDecisions: true, showsMod };
  return facts.map((fact) =>
    fact.type === "gate" && isUndecided(fact) ? { ...fact, signals: { ...fact.signals, ...learned } } : fact,
  );
}

/** Of the mods that a row was put to, the only one that is not the client's own. */
function rewriterOf(row: JsonObject): string | undefined {
  const names = list(object(row.textRewritten).askedOf).map((id) => String(id).split("@", 1).join());
  const [only, other] = names.filter((name) => !isBuiltIn(name));
  return other ? undefined : only;
}

const theMod = (plugin: string | undefined): string => (plugin ? `The ${plugin} mod` : "A mod");
const notice = (said: string): Claim => ({ type: "mark", mark: { kind: "notice", text: said } });

/** A mod's own prompt is marked as rewritten too. */
export const isRewrittenPrompt = (row: JsonObject): boolean => flag(row.promptRewritten) && !row.pluginPrompt;

export function modClaims(row: JsonObject): Claim[] {
  if (isRewrittenPrompt(row)) return [notice("A mod rewrote this prompt. What was typed is not on record.")];
  const { type, displayPath, plugin, content, addedBlocks } = object(row.attachment);
  if (row.textRewritten) {
    const what = text(displayPath) ?? `a reminder (${String(type).replaceAll("_", " ")})`;
    return [notice(theMod(rewriterOf(row)) + rewroteNotice(what))];
  }
  if (type === "plugin_note")
    return [notice(`${theMod(text(plugin))} told the model: ${preview(list(content).join(" "))}`)];
  if (type === "context_sections") {
    const parts = sectionParts(object(row.attachment), sectionTexts(object(row.attachment)).join("\n"));
    const loaded = parts.flatMap(({ source }): Claim[] =>
      source.path ? [{ type: "session", loaded: source.path }] : [],
    );
    return [notice(INSTRUCTIONS_REWRITTEN), ...loaded];
  }
  if (type !== "mcp_instructions_delta") return [];
  return list(addedBlocks).flatMap((block): Claim[] => {
    const name = String(block).match(/^## (\S+)\n.*\$\.tool\.register/)?.[1];
    return name ? [{ type: "session", signals: { [`toolsOf:${name}`]: true } }] : [];
  });
}

const sectionTexts = ({ sections }: JsonObject): string[] =>
  objects(sections).map((section) => `# ${section.name}\n${text(section.text) ?? ""}`);

/** A section holds instruction files, or else is a mod's own. */
function sectionParts(attachment: JsonObject, body: string): InjectedPart[] {
  const parts: InjectedPart[] = [];
  let position = 0;
  const addWrapping = (end: number): void => {
    if (end > position) parts.push({ length: end - position, source: { kind: "harness" }, label: "reminder" });
  };
  for (const section of sectionTexts(attachment).map((given) => given.trimEnd())) {
    const start = body.indexOf(section, position);
    if (start < 0) continue;
    addWrapping(start);
    const pieces = splitReminders(section);
    if (!pieces.some(({ source }) => source.path))
      parts.push({ length: section.length, source: modSource(), label: FROM_MOD });
    else
      for (const { text: own, source } of pieces)
        parts.push({ length: own.length, source, label: source.path ? THROUGH_MOD : "instructions preface" });
    position = start + section.length;
  }
  addWrapping(body.length);
  return parts;
}

/** Undefined where no mod had a hand in the attachment. */
export function modParts(row: JsonObject, body: string): InjectedPart[] | undefined {
  const attachment = object(row.attachment);
  const { length } = body;
  if (attachment.type === "context_sections") return sectionParts(attachment, body);
  if (attachment.type === "plugin_note")
    return [{ length, source: modSource(text(attachment.plugin)), label: FROM_MOD }];
  if (!row.textRewritten) return undefined;
  const plugin = rewriterOf(row);
  const path = attachment.type === "nested_memory" ? text(attachment.path) : undefined;
  return path
    ? [{ length, source: { kind: "instructions", path, plugin }, label: THROUGH_MOD }]
    : [{ length, source: modSource(plugin), label: FROM_MOD, reason: "a mod rewrote this reminder" }];
}
