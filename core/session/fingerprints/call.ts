// What a call does, in a few bytes.

import { type Action, inputText } from "../../model/actions";
import type { CallFingerprint, Change } from "../../model/fingerprints";
import type { ToolReader } from "../../model/interfaces/harness";
import { compareText, sum } from "../../util/collections";
import { digest } from "../../util/digest";
import { jobAskedFor } from "./background";
import { checkLineOf } from "./check-line";
import { commandPurpose, toolPurpose } from "./commands";
import { commitPurpose } from "./commits";
import { type EditParts, partsOf } from "./edits";
import { pullAskedFor } from "./pulls";
import { breakpointsIn, byShape } from "./shape";
import { removedBy, writtenBy } from "./writes";

/** What the call asks for, without the model's comments on it. */
function requestOf(action: Action): unknown {
  if (action.kind === "shell") return action.command.trim();
  if (action.kind === "delegate") return [action.agent, action.prompt];
  return action.kind === "other" ? action.fields.toSorted((a, b) => compareText(a.name, b.name)) : undefined;
}

/** The nearest lines that an edit quotes, which tell two like edits of one file apart. */
function surroundings({ above, below }: EditParts): Pick<Change, "above" | "below"> {
  const mark = (line: string | undefined): string | undefined => line && digest(line.trim());
  const hasText = (line: string): boolean => line.trim() !== "";
  return { above: mark(above.findLast(hasText)), below: mark(below.find(hasText)) };
}

function changeOf(action: Action): Pick<CallFingerprint, "change" | "breakpoints" | "paths"> {
  if (action.kind === "write") {
    const breakpoints = breakpointsIn(action.path, action.content).length || undefined;
    return { change: { after: digest(action.content) }, breakpoints };
  }
  if (action.kind !== "edit") return {};
  const changes = action.edits.map(partsOf);
  const side = (name: "removed" | "added"): string => digest(changes.map((parts) => parts[name].join("\n")).join("\0"));
  const count = (text: string): number => breakpointsIn(action.path, text).length;
  const breakpoints = sum(action.edits, ({ before, after }) => count(after) - count(before)) || undefined;
  const everywhere = action.edits.some((edit) => edit.everywhere) || undefined;
  const place = changes[0] && surroundings(changes[0]);
  const named = [...new Set(action.edits.flatMap(({ path }) => path ?? []))];
  const change = { before: side("removed"), after: side("added"), ...place, everywhere };
  return { change, breakpoints, paths: named.length > 1 ? named : undefined };
}

function checkLineIn(action: Action, tool: string, hidesExit: boolean): Pick<CallFingerprint, "checkLine" | "runs"> {
  if (action.kind !== "shell")
    return toolPurpose(tool).checks ? { checkLine: { steps: [{ shows: "all" }] }, runs: [{ command: tool }] } : {};
  const found = checkLineOf(action.command);
  if (!found) return {};
  const { runs, ...line } = found;
  return { checkLine: { ...line, hidesExit: hidesExit || undefined, detached: action.background }, runs };
}

export function fingerprintCall(tool: string, input: unknown, tools: ToolReader): CallFingerprint {
  const described = tools.describeCall(tool, input);
  const action = byShape(described);
  const { checkLine, runs } = checkLineIn(action, tool, tools.hidesExitCodes || described.kind !== "shell");
  const purpose = action.kind === "shell" ? commandPurpose(action.command) : toolPurpose(tool);
  purpose.checks ||= checkLine !== undefined;
  purpose.reads ||= action.kind === "read";
  const path = "path" in action ? action.path : action.kind === "other" ? action.target : "";
  return {
    // An action leaves out some fields that matter, such as the lines that a read asks for.
    digest: digest(JSON.stringify([tool, requestOf(action) ?? inputText(input)])),
    kind: action.kind,
    path: described.kind === "other" && path !== described.target ? path || undefined : undefined,
    ...Object.fromEntries(Object.entries(purpose).filter(([, holds]) => holds)),
    ...changeOf(action),
    checkLine,
    runs,
    ...(action.kind === "shell" && commitPurpose(action.command)),
    writes: writtenBy(action),
    removes: removedBy(action),
    pull: pullAskedFor(tool, action),
    job: jobAskedFor(tool, action),
  };
}
