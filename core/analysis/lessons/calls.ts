// A session's tool calls in order, each knowing the calls on the same file before it. Texts are loaded only on demand.

import { harnessNamed } from "../../harnesses";
import type { Action } from "../../model/actions";
import type { ToolCall } from "../../model/calls";
import { succeeded } from "../../model/calls";
import { type LoadFact, loadAs } from "../../model/facts";
import { pathInRepository } from "../../model/projects";
import type { Round } from "../../model/rounds";
import type { Session } from "../../model/session";
import { callDetail } from "../../session/details";
import { isWithin, resolveFrom } from "../../util/recorded-paths";
import { afterAction, afterRead, type Change, type KnownFile, UNKNOWN_FILE } from "./changes";

export interface LessonCall {
  round: Round;
  call: ToolCall;
  kind: Action["kind"];
  /** The file that it is about, as `lessonPath` gives it. Left out for files elsewhere. */
  path?: string;
  /** The last call before it that read or changed that file. */
  previous?: LessonCall;
  /** The file after it. Only the latest call whose change was worked out keeps this. */
  file?: KnownFile;
}

export function actionOf(call: ToolCall, load: LoadFact): Action | undefined {
  return callDetail({ ...call, refs: { input: call.refs.input } }, load).action;
}

export function pathWithin(project: string | null, path: string): string | undefined {
  if (project === null) return undefined;
  const [folder, whole] = [resolveFrom(project, project).replace(/\/$/, ""), resolveFrom(project, path)];
  return isWithin(folder, whole) ? whole.slice(folder.length + 1) : undefined;
}

/** From the root of the session's repository, or else from its folder. */
export function lessonPath(session: Pick<Session, "project" | "root" | "worktrees">, path: string): string | undefined {
  const { project, root } = session;
  return project === null || root === undefined
    ? pathWithin(project, path)
    : pathInRepository(session, resolveFrom(project, path));
}

export function stepsOf(session: Session, load: LoadFact): LessonCall[] {
  const lastOnFile = new Map<string | undefined, LessonCall>();
  return session.rounds.flatMap((round) =>
    round.toolCalls.map((call): LessonCall => {
      const kind = actionOf(call, load)?.kind ?? "other";
      const path = ["read", "edit", "write"].includes(kind) ? lessonPath(session, call.target) : undefined;
      const step = { round, call, kind, path, previous: lastOnFile.get(path) };
      if (path !== undefined && succeeded(call)) lastOnFile.set(path, step);
      return step;
    }),
  );
}

function apply(file: KnownFile, { call, kind }: LessonCall, load: LoadFact): Change {
  if (kind !== "read") return afterAction(file, actionOf(call, load));
  const { input, result } = callDetail(call, load);
  const harness = harnessNamed(loadAs(load, "call", call.refs.input)?.harness ?? "");
  const shown = result === undefined ? undefined : harness.tools.fileShown?.(input, result);
  return { file: shown ? afterRead(file, shown) : file, added: [] };
}

export function changeOf(step: LessonCall, load: LoadFact): Change {
  const unknown = [step];
  let known = step.previous;
  for (; known && !known.file; known = known.previous) unknown.push(known);
  const start: Change = { file: known?.file ?? UNKNOWN_FILE, added: [] };
  const change = unknown.reduceRight(({ file }, own) => apply(file, own, load), start);
  if (known) known.file = undefined;
  step.file = change.file;
  return change;
}
