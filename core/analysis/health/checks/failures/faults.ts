// What kind of thing went wrong in a call. A complaint counts only if it is about a word of the call itself, as a
// program may print any text.

import { stopperOf } from "../../../../model/decision-words";
import type { Fault } from "../../../../model/failures";
import { isUnstarted } from "../../../../model/hook-reasons";
import type { Session } from "../../../../model/session";
import { tellingPart } from "../../../../session/fingerprints/result";
import { steadyText } from "../../../../session/fingerprints/steady-text";
import { firstOf } from "../../../../util/collections";
import { withSlashes } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import type { Call } from "./calls";
import { type Complaint, complaintsIn, isFluke, lackIn, linesAtEnds, unquoted } from "./complaints";
import {
  headOf,
  isFlag,
  isGlobbing,
  isInquiry,
  isUtility,
  pathIn,
  programOf,
  type Words,
  withoutLauncher,
} from "./forms";
import { emptySearch, unopened } from "./searches";

/** With the command at fault, within its line. */
export type CallFault = Fault & { command?: Words };

/** A pipe hides the exit code, and leaves no more than this of a complaint. */
const MAX_HIDDEN_LINES = 60;
const MAX_GIST_WORDS = 12;
const EXIT_LINE = /^\W*(?:(?:command|process) \w+ with )?exit(?:ed with)?(?: code| status)?:? -?(\d+)\W*$/i;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const NOT_FOUND = "127";

/** A message without what differs from one time to the next: paths, numbers, ids, and the words of the call. */
export function gistOf(line: string, given: Words = []): string {
  return unquoted(steadyText(line))
    .split(/\s+/)
    .filter((word) => !/[/\\#\d]|\w\.\w/.test(word))
    .map((word) => word.replace(/^\p{P}+|\p{P}+$/gu, ""))
    .filter((word) => word && !given.includes(word))
    .slice(0, MAX_GIST_WORDS)
    .join(" ")
    .toLowerCase();
}

function hasFlag(word: string, name: string): boolean {
  const [own, bare] = [word.split("=", 1).join().replace(/^-+/, ""), name.replace(/^-+/, "")];
  return isFlag(word) && (own === bare || (bare.length === 1 && /^-\w/.test(word) && own.includes(bare)));
}

function faultIn(command: Words, { kind, name, line }: Complaint, session: Session): Omit<Fault, "said"> | undefined {
  const own = withoutLauncher(command);
  const program = programOf(own);
  if (kind === "command") {
    const word = [command[0], own[0]].find((first) => first === withSlashes(name));
    if (word?.includes("/")) return faultIn(command, { kind: "path", name, line }, session);
    return word ? { kind, key: word, did: command.slice(0, command.indexOf(word) + 1).join(" "), name } : undefined;
  }
  if (kind === "flag") {
    const flag = own.find((word) => hasFlag(word, name))?.split("=", 1)[0];
    if (!flag) return undefined;
    // Of several letters behind one dash, only one is at fault.
    const shown = /^-?\w$/.test(name) && flag.length <= 4 ? `-${name.at(-1)}` : flag;
    return { kind, key: `${program} ${shown}`, did: `${headOf(command).join(" ")} ${shown}`, name: shown };
  }
  if (kind === "path" || kind === "module") {
    const named = withSlashes(name);
    const word = command.find((one) => one === named || named.endsWith(`/${one.replace(/^\.\//, "")}`));
    if (!word || (kind === "module" && !/\.\w+$/.test(word)) || (kind === "module" && !named.includes("/")))
      return undefined;
    const path = pathIn(session, named.startsWith("/") ? named : word);
    return { kind: "path", key: path, did: path, name: word };
  }
  const at = command.indexOf(name, 1);
  if (at < 0 || isUtility(own)) return undefined;
  const did = command.slice(0, at + 1).join(" ");
  // A package's script is the same one whichever manager is asked to run it.
  return { kind, key: kind === "script" && PACKAGE_MANAGER.test(program) ? name : `${program} ${name}`, did, name };
}

/** The command that does the line's work. */
export function mainCommand({ commands }: Call): Words | undefined {
  return commands.find((words) => !isUtility(words)) ?? commands.find((words) => programOf(words) !== "cd");
}

/** The complaint is about what a command went on to load or run. */
function indirectFault(call: Call, { kind, name }: Complaint): Omit<CallFault, "said"> | undefined {
  const command = kind === "shell" ? (call.commands.find(isGlobbing) ?? mainCommand(call)) : mainCommand(call);
  if (!command) return undefined;
  const did = headOf(command).join(" ");
  if (kind === "shell") return { kind, key: name.toLowerCase().replace(/=+/, "="), did, name, command };
  // A test may print such a line and pass, and a module of the project's own is missing until it is written.
  const hasRun = call.result?.summary?.passed || call.call.check === "passed";
  if (isUtility(command) || hasRun || /^[./~]|^@\/|^\w:/.test(name)) return undefined;
  if (kind === "module")
    return {
      kind,
      key: name.split(".", 1).join(),
      did,
      name,
      command,
      isIndirect: !command.includes(name) || undefined,
    };
  return kind === "command" && call.failed && /^[\w.-]+$/.test(name)
    ? { kind, key: name, did, name, command, isIndirect: true }
    : undefined;
}

function complainedOf(call: Call, lines: string[], session: Session): CallFault | undefined {
  return firstOf(complaintsIn(lines), (complaint) => {
    const said = complaint.line;
    // Several commands may have the word. A program names itself when it complains.
    const commands = call.commands.toSorted(
      (a, b) => Number(said.startsWith(programOf(b))) - Number(said.startsWith(programOf(a))),
    );
    const direct = firstOf(complaint.kind === "shell" ? [] : commands, (command) => {
      const fault = faultIn(command, complaint, session);
      return fault && { ...fault, command };
    });
    const isOwnLine = complaint.kind !== "shell" || call.call.failed || /^\S*(?:sh|\(eval\)):/.test(said);
    const fault = direct ?? (isOwnLine ? indirectFault(call, complaint) : undefined);
    return fault && { ...fault, said };
  });
}

/** In any language, a shell that finds no program exits with 127, and names it between colons. */
function unstarted({ commands, result }: Call, lines: string[], session: Session): CallFault | undefined {
  const exit = firstOf(lines, (line) => line.match(EXIT_LINE)?.[1]) ?? String(result?.exitCode);
  return firstOf(exit === NOT_FOUND ? commands : [], (command) => {
    const [name = ""] = command;
    const line = lines.find((one) => one.split(/ ?[:：] ?/).includes(name));
    const fault = line && faultIn(command, { kind: "command", name, line }, session);
    return fault ? { ...fault, said: line, command } : undefined;
  });
}

function unexplained(call: Call, lines: string[], session: Session): CallFault | undefined {
  const command = mainCommand(call);
  const told = lines.filter((line) => !EXIT_LINE.test(line) && !/^[$>] /.test(line)).join("\n");
  const [said = ""] = tellingPart(told).split("\n", 1);
  if (!command || isUtility(command) || isFluke(told) || call.input.waits) return undefined;
  const head = headOf(command).map((word) => (word.includes("/") ? pathIn(session, word) : word));
  const gist = gistOf(said, command);
  return gist ? { kind: "other", key: `${programOf(head)}: ${gist}`, did: head.join(" "), said, command } : undefined;
}

function shellFault(call: Call, session: Session): CallFault | undefined {
  const line = call.action?.kind === "shell" ? call.action.command : "";
  const mayHide = /[|;\n]/.test(line) && (call.result?.lines ?? 0) <= MAX_HIDDEN_LINES;
  if (!call.failed && !mayHide) return undefined;
  const lines = linesAtEnds(call.output());
  const hasFailed = call.call.failed || call.call.check === "failed";
  const fault =
    complainedOf(call, lines, session) ??
    unstarted(call, lines, session) ??
    (hasFailed ? (unopened(call, lines, session) ?? unexplained(call, lines, session)) : undefined);
  if (!fault?.command) return fault;
  // What follows `||` was meant for the case that it fails.
  const isExpected = line
    .slice(line.indexOf(fault.command[0] ?? ""))
    .split(/[;\n]|&&/, 1)[0]
    ?.includes("||");
  // A line that the shell refuses gives the agent no answer, even to a question.
  const isProbe =
    ((isInquiry(fault.command) && !fault.isIndirect) || isExpected) && !(fault.kind === "shell" && call.call.failed);
  const user = firstOf(lines, (own) => own.match(/^usage: +([\w.-]+)/i)?.[1]);
  const via = fault.kind === "flag" && user && !fault.command.join(" ").includes(user) ? user : undefined;
  // The program that it was handed to fails for its own reasons, and needs another fix.
  const key = via ? `${fault.key} via ${via}` : fault.key;
  return { ...fault, key, via, isProbe: isProbe || undefined, isHidden: !call.call.failed || undefined };
}

function toolFault(call: Call, session: Session): CallFault | undefined {
  if (!call.call.failed && call.call.outcome === "ran") return emptySearch(call, session);
  const [said = ""] = linesAtEnds(call.output());
  const kind = lackIn(said);
  const { action, subject, input } = call;
  if (kind === "path") {
    const fields = action?.kind === "other" ? action.fields.map(({ value }) => value) : [];
    const named = action ? fields.find((value) => /[/\\]/.test(value) && said.includes(value)) : subject;
    const path = named && !input.change && pathIn(session, named);
    return path ? { kind, key: path, did: path, said } : undefined;
  }
  const agent = action?.kind === "delegate" ? action.agent : unquoted(said).match(/agent(?:[ _]type)?:? (\S+)/i)?.[1];
  const did = { tool: call.call.tool, agent, skill: subject.replace(/^\//, "").split(" ", 1)[0] }[String(kind)];
  return kind && did ? { kind, key: did, did, said } : serverFault(call, said);
}

function serverFault({ call: { tool, outcome } }: Call, said: string): CallFault | undefined {
  const gist = tool.startsWith("mcp__") && outcome === "ran" && !isFluke(said) && gistOf(said);
  return gist ? { kind: "server", key: `${tool}: ${gist}`, did: tool, said } : undefined;
}

/** A reason that names the tool is the client's own, and is the same for all that a hook stops. */
export const isReason = (said: string): boolean => !/denied this tool$/.test(said);

function denial(call: Call, session: Session): CallFault | undefined {
  const { decision, tool } = call.call;
  if (decision.by === "human" || decision.by === "unknown" || isInterruption(decision.mechanism)) return undefined;
  const part = decision.rules?.[0]?.part;
  const [line = ""] = linesAtEnds(call.output());
  // The client may start with the hook's command in brackets.
  const said = line.replace(/^.{0,60}?\[.*?\]: /, "");
  if (isUnstarted(line)) return undefined;
  const command = call.commands.find((words) => part?.startsWith(words.slice(0, 2).join(" "))) ?? mainCommand(call);
  const isFile = call.input.kind === "read" || call.input.change;
  // Where the reason names a flag, the command without it is not what was stopped.
  const reason = decision.rule ?? said.replace(call.call.target, "").toLowerCase();
  const flags = command?.filter((word) => isFlag(word) && reason.includes(word.replace(/^--/, ""))) ?? [];
  const did = command ? [...headOf(command), ...flags].join(" ") : isFile ? pathIn(session, call.subject) : tool;
  const start = command ? headOf(command).slice(0, 2).join(" ") : isFile ? baseName(did) : tool;
  const hasReason = decision.mechanism.includes("hook") && isReason(said);
  const what = decision.rule ?? (hasReason ? gistOf(said, call.commands.flat()) : start);
  const { path, line: at } = decision.source ?? {};
  const rule =
    decision.rule && path ? { text: decision.rule, path: pathIn(session, path), line: at, isPart: true } : undefined;
  const name = decision.rule ? `the rule ${decision.rule}` : stopperOf(decision);
  return { kind: "denial", key: `${decision.mechanism}: ${what}`, did, name, said, command, rule };
}

const isInterruption = (mechanism: string): boolean => /interrupt|sibling|unavailable/.test(mechanism);

export function faultOf(call: Call, session: Session): CallFault | undefined {
  if (call.call.outcome === "denied") return denial(call, session);
  return call.commands.length > 0 && call.call.outcome === "ran" ? shellFault(call, session) : toolFault(call, session);
}
