// A session's tool calls in order, each knowing the calls on the same file before it. Texts are loaded only on demand.

import { harnessNamed } from "../../harnesses";
import type { Action } from "../../model/actions";
import { succeeded } from "../../model/describe";
import { type LoadFact, loadAs } from "../../model/facts";
import { pathInRepository } from "../../model/projects";
import type { Round, Session, ToolCall } from "../../model/vocabulary";
import { callDetail } from "../../session/details";
import { sum } from "../../util/collections";
import { digest } from "../../util/digest";
import { memo, remembered } from "../../util/memo";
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
  /** It changes whenever more becomes known of this call or of those before it on its file. */
  key: string;
}

const kinds = memo<Action["kind"]>({ max: 100_000 });
const knownFiles = memo<KnownFile>({
  maxSize: 16_000_000,
  sizeCalculation: ({ parts }) => 100 + sum(parts, (part) => part.length),
});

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
      const { input, result, fullOutput } = call.refs;
      const kind = remembered(kinds(load), String(input), () => actionOf(call, load)?.kind ?? "other");
      const path = ["read", "edit", "write"].includes(kind) ? lessonPath(session, call.target) : undefined;
      const previous = lastOnFile.get(path);
      const key = [input, result, fullOutput, call.outcome, call.failed, path, previous && digest(previous.key)];
      const step = { round, call, kind, path, previous, key: key.join(";") };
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
  const cache = knownFiles(load);
  const unknown = [step];
  let known = step.previous;
  for (; known && !cache.has(known.key); known = known.previous) unknown.push(known);
  const start: Change = { file: (known && cache.get(known.key)) ?? UNKNOWN_FILE, added: [] };
  const change = unknown.reduceRight(({ file }, own) => apply(file, own, load), start);
  cache.set(step.key, change.file);
  return change;
}
