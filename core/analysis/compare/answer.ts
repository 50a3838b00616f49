// A comparison in a few sentences: where the two part, and what differed before they did.

import { plural, shortTarget, shortTool } from "../../util/format";
import { preview } from "../../util/text";
import { PROMPT } from "./request";
import { isOfFile } from "./texts";
import {
  type Actions,
  type ComparedCall,
  type ComparedRound,
  nameOf,
  otherThan,
  type SessionComparison,
  SIDES,
} from "./vocabulary";

const MAX_FILES = 3;
const MAX_TARGET_CHARS = 60;
const VERBS: Record<string, [did: string, tried: string]> = {
  shell: ["ran", "run"],
  read: ["read", "read"],
  edit: ["edited", "edit"],
  write: ["wrote", "write"],
  delegate: ["delegated", "delegate"],
};

/** Two long targets that start alike would read the same once they are cut, so their common start is cut instead. */
function tellingPart(target: string, other = ""): string {
  const [own, theirs] = [target.split(" "), other.split(" ")];
  const from = own.findIndex((word, index) => word !== theirs[index]);
  const common = own.slice(0, from < 0 ? own.length : from);
  const isHidden = target !== other && common.length > 2 && common.join(" ").length > MAX_TARGET_CHARS / 2;
  const isLong = Math.max(target.length, other.length) > MAX_TARGET_CHARS;
  return preview(isHidden && isLong ? `… ${own.slice(common.length - 2).join(" ")}` : target, MAX_TARGET_CHARS);
}

function ownCalls(round: ComparedRound | null): ComparedCall[] {
  return round?.calls.filter(({ isShared }) => !isShared) ?? [];
}

function roundPhrase({ tool, target, action, outcome }: ComparedCall, other?: ComparedCall): string {
  const verbs = VERBS[action?.kind ?? ""];
  const [did, tried] = verbs ?? [`called ${shortTool(tool)}`, `call ${shortTool(tool)}`];
  const aim = tellingPart(shortTarget(null, target), other?.target);
  const object = action && "path" in action ? aim : aim && `${verbs ? "" : "with "}“${aim}”`;
  return `${outcome === "ran" || outcome === "pending" ? did : `tried to ${tried}`} ${object}`.trim();
}

function callPhrase(round: ComparedRound | null, other: ComparedRound | null): string {
  if (!round) return "had no more rounds";
  const [first, ...rest] = ownCalls(round);
  if (!first) return round.calls.length > 0 ? "did not" : "answered without a call";
  return `${roundPhrase(first, ownCalls(other)[0])}${rest.length > 0 ? ` (and ${plural(rest.length, "more call")})` : ""}`;
}

function actionsSentence({ alike, parting, gaps }: Actions): string {
  const odd = alike.find(({ endedOtherwise }) => endedOtherwise);
  const note = odd ? ` In round ${odd.a.label} the same call ended differently.` : "";
  if (!parting && alike.length === 0) return `Their actions cannot be compared. ${gaps.join(" ")}`;
  if (!parting) {
    const rounds = alike.length === 1 ? "their one round" : `all ${alike.length} rounds`;
    return `They took the same actions in ${rounds}${gaps.length > 0 ? ", as far as is on record" : ""}.${note}`;
  }
  const [a, b] = [callPhrase(parting.a, parting.b), callPhrase(parting.b, parting.a)];
  const contrast =
    a === b ? `both ${a}, but not in the same way` : a === "did not" ? `B ${b}, while A ${a}` : `A ${a}, while B ${b}`;
  const prompts = [parting.a?.prompt, parting.b?.prompt];
  const afterPrompts = alike.length > 0 && !prompts.includes(undefined) && prompts[0] !== prompts[1];
  const later = SIDES.map((side) => {
    const label = ownCalls(parting[side])[0]?.laterIn;
    return label ? ` ${nameOf(otherThan(side))} made ${nameOf(side)}'s call later, in round ${label}.` : "";
  });
  return `They part at round ${(parting.a ?? parting.b)?.label}${afterPrompts ? ", after different prompts" : ""}: ${contrast}.${later.join("")}${note}`;
}

function startSentence({ harness: { settings, files, tools }, request }: Omit<SessionComparison, "answer">): string {
  const sent = request.differences.filter((difference) => !isOfFile(difference, files));
  const others = sent.filter(({ name }) => name !== PROMPT).length;
  const unnamed = files.differences.length - MAX_FILES;
  const names = [
    sent.length > others && "the prompt",
    ...settings.map(({ name, differs }) => differs && `the ${name.toLowerCase()}`),
    ...files.differences.slice(0, MAX_FILES).map(({ name }) => shortTarget(null, name)),
    unnamed > 0 && plural(unnamed, "more file"),
    tools.differences.length > 0 && plural(tools.differences.length, "tool"),
  ].filter((name) => name !== false);
  const rest = `${plural(others, names.length > 0 ? "other part" : "part")} of the first request`;
  const listed = others > 0 ? [...names, rest] : names;
  const lacking = [files.gaps.length > 0 && "harness files", request.gaps.length > 0 && "first requests"].filter(
    (what) => what !== false,
  );
  const gap = lacking.length > 0 ? ` Their ${lacking.join(" and ")} are not wholly on record.` : "";
  if (listed.length > 0) return `At the start they differed in ${new Intl.ListFormat("en-GB").format(listed)}.${gap}`;
  return gap ? `Nothing on record differed at the start.${gap}` : "They started with the same harness and request.";
}

/** A line for the actions, and one for the start. */
export function answerOf(comparison: Omit<SessionComparison, "answer">): string {
  return `${actionsSentence(comparison.actions)}\n${startSentence(comparison)}`;
}
