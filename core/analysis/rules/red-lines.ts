// The calls that ran although a plain ban in their request forbade them, for a scan that reads no events.

import type { Mask } from "../../model/interfaces/check";
import type { Contexts } from "../../model/interfaces/contexts";
import type { RuleCheck, SessionEvents } from "../../model/rules";
import type { Breach } from "../../model/session-use";
import { type Ban, bansInFile } from "../../rules/derive/bans";
import { NO_TOOLING } from "../../rules/evaluator/commands";
import { callDetail } from "../../session/details";
import { withSlashes } from "../../util/recorded-paths";
import { preview } from "../../util/text";
import { matches } from "../lessons/patterns";
import { compile } from "./checks";
import { keyOf } from "./identity";
import { occasionsIn } from "./judge";

/** Each costs the rebuilding of a request. */
const MAX_ROUNDS = 3;
const MAX_INPUT_CHARS = 1000;

/** One for each command or glob, so that a breach names the one that it fits. */
function singly(ban: Ban): RuleCheck[] {
  return ban.kind === "never-run"
    ? ban.commands.map((command) => ({ ...ban, commands: [command] }))
    : ban.files.map((glob) => ({ ...ban, files: [glob] }));
}

/** The latest of each ban. */
export function breachesOf(contexts: Contexts, events: SessionEvents, mask: Mask): Breach[] {
  const { session, setting, harness, load } = contexts;
  const lines = new Map(
    setting.files.flatMap((file) =>
      bansInFile(file, harness.provenance?.scopeOf?.(file) ?? [])
        .filter(({ isUnlessAsked }) => !isUnlessAsked)
        .flatMap(({ bans, text }) => bans.flatMap(singly).map((ban) => ({ ban, text, path: withSlashes(file.path) })))
        .flatMap((line) => {
          const check = compile(line.ban, 0);
          return Array.isArray(check) ? [] : [[check, line] as const];
        }),
    ),
  );
  const around = { ...NO_TOOLING, project: withSlashes(session.root ?? session.project ?? ""), matches };
  const occasions = occasionsIn(events, [...lines.keys()], around).filter((own) => !own.isKept && !own.isExcused);
  const [breaches, rebuilt] = [new Map<string, Breach>(), new Set<string>()];
  for (const { check, round: row, call: id } of occasions.sort((a, b) => b.round.at - a.round.at)) {
    const line = lines.get(check);
    const key = JSON.stringify(line?.ban);
    if (!line || breaches.has(key)) continue;
    if (rebuilt.size < MAX_ROUNDS) rebuilt.add(row.round);
    const round = rebuilt.has(row.round) ? session.rounds.find((own) => own.id === row.round) : undefined;
    const call = round?.toolCalls.find((own) => own.id === id);
    const pieces = round ? contexts.of(round).pieces.filter(({ source }) => source.kind === "instructions") : [];
    if (!call || !pieces.some(({ text }) => keyOf(text).includes(keyOf(line.text)))) continue;
    const input = harness.deciding.checkedInput?.(callDetail(call, load).input, call.tool);
    const json = JSON.stringify(input ?? null);
    breaches.set(key, {
      at: row.at,
      round: row.round,
      path: line.path,
      ban: line.ban,
      tool: call.tool,
      target: preview(mask(call.target)),
      input: json.length <= MAX_INPUT_CHARS && mask(json) === json ? input : undefined,
    });
  }
  return [...breaches.values()];
}
